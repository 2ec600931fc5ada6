"""The intermediate results from which an interrupted `ncssb distill` resumes."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import polars as pl
import torch
from huggingface_hub import cached_assets_path
from sentence_transformers import SentenceTransformer

from ncssb.corpus.directories import list_files
from ncssb.storage.atomic import remove_path, write_atomically
from ncssb.storage.hashing import hash_value


class ResumeState:
    """A directory in Hugging Face's asset cache, whose files are named by the hash of their inputs.

    Next to the output it could be inside a directory of books, and be read as one.

    Args:
        output_directory: The run's output. Runs with different outputs share no file.
    """

    def __init__(self, output_directory: Path) -> None:
        name = hash_value(str(output_directory.resolve()))[:16]
        self.directory = cached_assets_path("ncssb", "distill", name)

    def get_path(self, inputs: object) -> Path:
        """Return the path for the result of the JSON-serializable `inputs`."""
        return self.directory / hash_value(inputs)

    def get_table(self, inputs: object, compute: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        """Return the stored table for `inputs`, after computing it if there is none."""
        if not (path := self.get_path(inputs)).exists():
            with write_atomically(path) as temporary_path:
                compute().write_parquet(temporary_path)
        return pl.read_parquet(path, glob=False)

    def get_tensor(self, inputs: object, compute: Callable[[], torch.Tensor]) -> torch.Tensor:
        """Return the stored tensor for `inputs`, after computing it if there is none."""
        if not (path := self.get_path(inputs)).exists():
            with write_atomically(path) as temporary_path, temporary_path.open("wb") as file:
                torch.save(compute(), file)
        return torch.load(path)

    def delete(self) -> None:
        """Delete all stored results."""
        remove_path(self.directory)


def fingerprint_books(books: Sequence[Path]) -> str:
    """Hash the names, sizes and times of the books' files. A user cannot set a change time.

    Raises:
        InputError: A path does not exist.
    """
    paths = [Path(file) for source in books for file in list_files(source)]
    statuses = [(str(path.resolve()), path.stat()) for path in paths if path.exists()]
    return hash_value([(name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in statuses])


def fingerprint_model(model: SentenceTransformer) -> str:
    """Hash the modules, vocabulary, prompts and weights of `model`."""
    settings = [repr(model), model.tokenizer.get_vocab(), model.prompts, model.default_prompt_name]
    digest = hashlib.sha256(hash_value([*settings, model.max_seq_length]).encode())
    for parameter in model.parameters():
        digest.update(parameter.detach().cpu().contiguous().numpy().data)
    return digest.hexdigest()
