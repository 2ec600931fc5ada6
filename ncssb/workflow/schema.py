"""The schema of a study's config. The defaults are in workflow_config.yaml, and only there."""

from functools import reduce
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from ncssb.experiments.generators import GENERATORS
from ncssb.experiments.generators.base import GeneratorSpec
from ncssb.experiments.methods import METHODS
from ncssb.experiments.methods.base import MethodSpec
from ncssb.experiments.names import RECIPE_PATTERN
from ncssb.modeling.training_config import TripletDistance

Name = Annotated[str, Field(pattern=f"^{RECIPE_PATTERN}$")]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Seeds = Annotated[list[Seed], Field(min_length=1)]
Fraction = Annotated[float, Field(ge=0, le=1)]
ShardCount = Annotated[int, Field(ge=1, le=256)]
Source = str | None
# Type checkers accept only static literals, and these come from the registries.
type MethodName = Literal[tuple(METHODS)]  # type: ignore[valid-type]
type GeneratorName = Literal[tuple(GENERATORS)]  # type: ignore[valid-type]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Sources(Section):
    books: Annotated[list[str], Field(min_length=1)]
    text_column: Annotated[str, Field(min_length=1)]
    lexicon: str
    examples: Source
    gold: Source
    candidates: Source
    review: Source
    sts: Source
    glossary: Source
    dictionary: Source
    word_vectors: Source


class Split(Section):
    pairs: str
    labels: Source = None


class Gutenberg(Section):
    ebooks: str
    feed: str
    rsync: str


class Mining(Section):
    shards: ShardCount
    min_words: PositiveInt
    max_characters: PositiveInt

    def get_sentence_limits(self) -> dict[str, int]:
        """Return the settings that affect which sentences are mined."""
        return self.model_dump(exclude={"shards"})


class Coverage(Section):
    sentence_encoder: str
    language_model: str | None = None  # has no effect; configs of version 0.1.0 may set it


class Natural(Section):
    lexicon: Literal["study", "builtin"]
    max_rows_per_idiom: PositiveInt
    max_characters: PositiveInt
    min_probability: Annotated[float, Field(ge=0.5, le=1)]
    min_sense_fit: FiniteFloat | None
    language_model: str
    shards: ShardCount

    def list_model_names(self) -> list[str]:
        """Return the language model, unless `min_sense_fit` is None."""
        return [] if self.min_sense_fit is None else [self.language_model]


class Ranker(Section):
    model: str
    shards: ShardCount


class Augmentation(Section):
    seed: int
    books: PositiveInt
    min_count: PositiveInt


class Schedule(Section):
    epochs: NonNegativeInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    warmup: Fraction


class Inference(Section):
    generator: GeneratorName
    model: str
    file: Source
    beams: Annotated[int, Field(ge=2)]
    max_tokens: PositiveInt
    shards: ShardCount
    template: Annotated[
        str, Field(pattern=r"(?s)\{sentence\}.*\{relation\}|\{relation\}.*\{sentence\}")
    ]
    wording: dict[Literal["xNeed", "xIntent", "xWant", "xReact", "xEffect", "xAttr"], str] | None
    examples: Source
    atomic: Source
    schedule: Schedule


class Recipe(Schedule):
    encoder: str
    prompt: str | None = None
    method: MethodName
    triplet_margin: NonNegativeFloat
    triplet_distance: TripletDistance
    alternate_losses: bool
    weight_decay: NonNegativeFloat
    mask_duplicates: bool
    sts_stage: Literal["if-bare", "always"]
    knows: list[Literal["lexicon", "examples", "dictionary"]]
    hold_out_idioms: bool

    @model_validator(mode="after")
    def check_margin(self) -> Self:
        if self.triplet_distance == "cosine" and self.triplet_margin > 1:
            raise ValueError(
                f"triplet_margin={self.triplet_margin:g} requires triplet_distance=euclidean"
            )
        return self

    def create_method(self) -> MethodSpec:
        """Instantiate the spec of `method` with the settings that it takes from this recipe."""
        schedule = self.model_dump(include=set(Schedule.model_fields))
        return METHODS.create_spec(self.method, self.model_dump() | {"schedule": schedule})


class SubtaskA(Section):
    train: Source
    dev: Source
    dev_labels: Source


class IdioLink(Section):
    queries: Source
    documents: Source


class ClassifierTraining(Section):
    written_sentences: bool
    encoder: str
    layer_count: PositiveInt
    window_words: PositiveInt
    reads_sense: bool
    adapter_rank: PositiveInt
    schedule: Schedule
    max_examples_per_label: PositiveInt
    balance: Fraction
    seed: Seed

    def get_task_params(self) -> dict[str, object]:
        """Return the settings as `train_usage_classifier` takes them."""
        architecture = {"encoder", "layer_count", "window_words", "reads_sense", "adapter_rank"}
        params = self.model_dump(exclude={"written_sentences", *architecture})
        return params | {"architecture": self.model_dump(include=architecture)}


class Detection(Section):
    classifier: Literal["builtin", "trained"]
    magpie: Source
    subtask_a: SubtaskA
    idiolink: IdioLink
    builtin_encoder: str
    sense_encoder: str
    training: ClassifierTraining

    @property
    def classifier_encoder(self) -> str:
        """The encoder that the selected classifier adapts."""
        return self.training.encoder if self.classifier == "trained" else self.builtin_encoder

    def list_model_names(self) -> list[str]:
        """Return the models that training and detection load."""
        return [self.training.encoder, self.classifier_encoder, self.sense_encoder]


DETECTION_SOURCE_KEYS = (
    "detection.magpie",
    *(f"detection.subtask_a.{key}" for key in SubtaskA.model_fields),
    *(f"detection.idiolink.{key}" for key in IdioLink.model_fields),
)


class Report(Section):
    split: Name
    replicates: Annotated[int, Field(ge=100)]
    exhibits: list[str]
    experiments: list[str]
    skip: list[str]


class Scheduler(Section):
    gpus: Annotated[int, Field(ge=0, le=1)]
    max_threads: PositiveInt
    max_minutes: PositiveInt
    checkpoint_seconds: Annotated[float, Field(ge=0)]


class Config(Section):
    study: Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w-]*$")]
    mirror: Source
    device: Literal["auto", "cpu", "cuda"]
    seeds: Seeds
    seeds_by_name: dict[str, Seeds]
    keep_models: bool
    sources: Sources
    splits: Annotated[dict[Name, Split], Field(min_length=1)]
    gutenberg: Gutenberg
    mining: Mining
    natural: Natural
    coverage: Coverage
    ranker: Ranker
    augmentation: Augmentation
    inference: Inference
    training: Recipe
    epochs_by_name: dict[str, NonNegativeInt]
    sts_schedule: Schedule
    recipes: dict[Name, Recipe]
    detection: Detection
    report: Report
    scheduler: Scheduler

    def get_setting(self, key: str) -> Any:
        """Return the value of a dotted key such as `splits.dev.pairs`."""
        return reduce(_get_child, key.split("."), self)

    def get_label_key(self, split: str) -> str:
        """Return the key of the source that the labels of `split` are read or derived from."""
        return f"splits.{split}.labels" if self.splits[split].labels else "sources.sts"

    def create_generator(self) -> GeneratorSpec:
        """Instantiate the spec of `inference.generator` with the settings that it takes."""
        settings = self.inference.model_dump()
        settings |= {"wording": settings["wording"] or {}, "device": self.device}
        return GENERATORS.create_spec(self.inference.generator, settings)


def _get_child(section: Any, name: str) -> Any:
    return section[name] if isinstance(section, dict) else getattr(section, name)
