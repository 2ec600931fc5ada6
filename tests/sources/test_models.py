import pytest
from huggingface_hub.utils import filter_repo_objects

from ncssb.modeling.embedding import load_encoder
from ncssb.sources import models
from tests.paths import MINILM


@pytest.mark.parametrize(
    ("required_files", "redundant_files"),
    [
        (["model.safetensors", "2_Dense/pytorch_model.bin"], ["pytorch_model.bin"]),
        (["pytorch_model.bin", "2_Dense/model.safetensors"], ["2_Dense/pytorch_model.bin"]),
    ],
)
def test_download_has_chat_template_and_one_copy_of_each_modules_weights(
    tmp_path, monkeypatch, required_files, redundant_files
):
    expected_files = {"config.json", "chat_template.jinja", "2_Dense/config.json", *required_files}

    def download_snapshot(repository, revision, **patterns):
        for name in filter_repo_objects([*expected_files, *redundant_files], **patterns):
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).touch()
        return tmp_path

    monkeypatch.setattr(models, "snapshot_download", download_snapshot)
    directory = models.download_model("owner/model")
    assert {str(path.relative_to(directory)) for path in directory.rglob("*.*")} == expected_files


@pytest.mark.parametrize("name", [MINILM, MINILM.partition("/")[2]])
def test_cached_commit_loads_without_requests(monkeypatch, name):
    commit_hash = models.download_model(MINILM).name
    sent = []
    monkeypatch.setattr("httpx2.Client.send", lambda *arguments, **_: sent.append(arguments))
    assert load_encoder(f"{name}@{commit_hash}", "cpu").get_embedding_dimension() == 384
    assert not sent
