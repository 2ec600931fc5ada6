"""The schema of rates.yaml, which describes each value and how it was measured."""

from functools import cache
from pathlib import Path

from ncssb.workflow.config import read_yaml
from ncssb.workflow.schema import Section


class RuleRate(Section):
    seconds: float
    seconds_per_unit: float = 0
    bytes_per_unit: float = 0
    is_timed: bool = True


class TableSize(Section):
    """The size of a table. The fields after `tokens` apply to triples.

    Attributes:
        rows: The expected number of rows.
        tokens: The mean number of tokens in a sentence, without context.
        incorrect_share: The share of rows that have an E_i.
        triplet_only_share: The share of rows that the authors' ranking loss does not read.
        idioms: The number of distinct idioms.
    """

    rows: float = 0
    tokens: float = 0
    incorrect_share: float = 0
    triplet_only_share: float = 0
    idioms: float = 0

    def resize(self, rows: float) -> TableSize:
        """Return the size of a table of `rows` such rows."""
        return self.model_copy(update={"rows": rows, "idioms": min(self.idioms, rows)})


class ModelSize(Section):
    """The dimensions of a transformer. `is_bare` is true if it is not a sentence encoder."""

    layers: int
    width: int
    feed_forward: int
    vocabulary: int
    max_tokens: int
    megabytes: float
    is_bare: bool = True

    @property
    def weight_count(self) -> int:
        """The number of weights in the layers' matrices, which excludes the embeddings."""
        return self.layers * self.width * (4 * self.width + 2 * self.feed_forward)

    def keep_layers(self, layer_count: int) -> ModelSize:
        """Return the size of the model's first `layer_count` layers."""
        return self.model_copy(update={"layers": min(self.layers, layer_count)})


class ProcessRates(Section):
    snakemake_seconds: float
    scheduling_seconds: float
    import_seconds: float
    torch_import_seconds: float
    load_seconds_per_mb: float


class CpuRates(Section):
    training_factor: float
    optimizer_factor: float
    inference_factor: float
    generation_factor: float


class GpuEncoderRates(Section):
    seconds_per_step: float
    training_tokens_per_second: float
    inference_tokens_per_second: float


class GpuRates(Section):
    name: str
    is_measured: bool
    startup_seconds: float
    encoders: dict[str, GpuEncoderRates]
    generator: str
    beams: int
    max_tokens: int
    stories_per_second: float


class BookRates(Section):
    laptop_mb: float
    feed_mb: float
    mb_per_ebook: float
    pack_ratio: float
    compression_ratios: dict[str, float]
    sample_bronze_rows: float


class TextRates(Section):
    characters_per_token: float
    silver_length_exponent: float
    distinct_sentences_per_pair: float
    stories_per_pair: float
    idiom_uses_per_pair: float
    glossed_pair_share: float
    paragraph_tokens: float
    tokens_per_inference: float
    tokens_by_gloss_count: dict[int, float]


class MethodRates(Section):
    usage_tokens: float
    teaching_tokens_per_idiom: float
    teaching_tokens_per_example: float
    teaching_examples_per_idiom: float
    distillation_tokens: float
    distillation_examples_per_use: float
    extension_tokens_per_idiom: float
    generator_label_share: float
    classifier_example_share: float
    detection_usages: float


class Rates(Section):
    cpu: CpuRates
    gpu: GpuRates
    process: ProcessRates
    stages: dict[str, dict[str, RuleRate]]
    books: BookRates
    tables: dict[str, TableSize]
    text: TextRates
    methods: MethodRates
    download_mb: dict[str, float]
    models: dict[str, ModelSize]
    default_model: str


@cache
def load_rates() -> Rates:
    """Read the package's rates.yaml."""
    return Rates.model_validate(read_yaml(Path(__file__).with_name("rates.yaml")))
