from huggingface_hub import DatasetCard

from ncssb.tiers.export import export_triples
from tests.tables import make_triples


def test_card_has_metadata_and_origin_counts(tmp_path):
    triples = make_triples({"idiom": "x", "origin": "mined"}, {"idiom": "y", "origin": "spelling"})
    export_triples(triples, "my tier", tmp_path / "export")
    card = DatasetCard((tmp_path / "export/README.md").read_text())
    assert card.data.to_dict() == {
        "language": ["en"],
        "task_categories": ["sentence-similarity"],
        "configs": [{"config_name": "default", "data_files": "triples.parquet"}],
    }
    assert "my tier: 2 triples of 2 idioms" in card.text
    assert "| mined | 1 | A sense in a book's sentence" in card.text
    assert "| spelling | 1 | An augmented copy. |" in card.text


def test_csv_has_byte_order_mark_for_excel(tmp_path):
    export_triples(make_triples("The {} left the café."), "my tier", tmp_path / "export")
    content = (tmp_path / "export/semeval.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbfID,") and "café".encode() in content
