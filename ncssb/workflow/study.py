"""A study's paths and experiments, as the rules use them."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from ncssb.experiments.augmenters import AUGMENTERS
from ncssb.experiments.datasets import DATASET_KINDS
from ncssb.experiments.exhibits import FIGURES, TABLE1, list_experiments
from ncssb.experiments.methods import METHODS
from ncssb.experiments.names import Context, Data
from ncssb.workflow.config import LoadedConfig
from ncssb.workflow.plan import plan_experiment
from ncssb.workflow.sources import SourceResolver, make_slug


class Study:
    """The paths of one study. They are strings, since they may contain Snakemake wildcards.

    Attributes:
        get_plan: A cached function from an experiment's name to its `Plan`.
        model_names: The name of each model in the config, by its directory name.
    """

    def __init__(
        self, loaded: LoadedConfig, is_dry_run: Callable[[], bool] = lambda: False
    ) -> None:
        self.config = config = loaded.config
        self.results_directory = str(loaded.results_directory)
        self.work_directory = f"{self.results_directory}/work"
        self.sources = SourceResolver(config, Path(self.work_directory), is_dry_run)
        self.splits = sorted(config.splits)
        self.pair_paths = [f"{self.work_directory}/pairs/{split}.parquet" for split in self.splits]
        self.get_plan = cache(lambda name: plan_experiment(name, loaded))
        names = [config.ranker.model, config.inference.model]
        names.append(config.coverage.sentence_encoder)
        names += config.detection.list_model_names() + config.natural.list_model_names()
        for recipe in (config.training, *config.recipes.values()):
            names += [recipe.encoder, *map(config.get_setting, METHODS[recipe.method].model_keys)]
        self.model_names = {make_slug(name): name for name in names}

    def get_log_path(self, name: str) -> str:
        return f"{self.results_directory}/logs/{name}.log"

    def get_shard_paths(self, directory: str, shard_count: int | None = None) -> list[str]:
        """Return the shards in `directory`. `shard_count` defaults to `mining.shards`."""
        indices = range(shard_count or self.config.mining.shards)
        return [f"{self.work_directory}/{directory}/{index}.parquet" for index in indices]

    def get_tier_path(self, name: object, holdout_suffix: str = "") -> str:
        return f"{self.results_directory}/tiers/{name}{holdout_suffix}.parquet"

    def get_union_paths(self, union: str, holdout_suffix: str) -> list[str]:
        """Return the path of each tier in a union such as `gold+semeval`."""
        return [self.get_tier_path(tier, holdout_suffix) for tier in Data.parse(union).tiers]

    def get_ranked_pool_path(self, kind: str, holdout_suffix: str) -> str:
        """Return the tier that the data set kind `kind` takes a percentage of."""
        return self.get_tier_path(DATASET_KINDS[kind].ranked_pool, holdout_suffix)

    def get_model_path(self, name: str) -> str:
        return f"{self.work_directory}/models/{make_slug(name)}"

    def get_local_model_paths(self, slug: str) -> list[str]:
        """Return the model's source directory if it is local, and no path for a hub model."""
        path = Path(self.model_names[slug]).expanduser()
        return [self.sources.track_path(path)] if path.is_dir() else []

    def get_table_paths(self, name: str) -> list[str]:
        """Return the evaluation pairs if `name` is `pairs`, and otherwise the data set `name`."""
        return (
            self.pair_paths if name == "pairs" else [f"{self.work_directory}/data/{name}.parquet"]
        )

    def get_augmenter_model_paths(self, augmentation: str) -> list[str]:
        model = AUGMENTERS[augmentation].fitted_model
        return [f"{self.work_directory}/augmentation/{model}.parquet"] if model else []

    def get_lookup_paths(self, table: str, context_name: str) -> list[str]:
        """Return the glossary or the inferences that a context adds to `table`."""
        context = Context.parse(context_name)
        if context.glosses:
            is_wordnet = self.config.sources.glossary == "public"
            stem = f"glossaries/{table}" if is_wordnet else "glossary"
            return [f"{self.work_directory}/{stem}.parquet"]
        if context.inferences:
            scope = "each" if context.variant == "each" else "first"
            scope += "-wide" * (context.wide and table != "pairs")  # pairs have no neighbors
            return self.get_shard_paths(f"inferences/{table}_{scope}", self.config.inference.shards)
        return []

    def get_generator_path(self) -> str:
        """Return the file or directory that the configured generator loads."""
        generator = self.config.create_generator()
        match generator.loads:
            case "file":
                return self.sources.get_path("inference.file")
            case "model":
                return self.get_model_path(self.config.inference.model)
            case "rule_output":
                return f"{self.work_directory}/generators/{generator.name}"

    def build_baseline_pattern(self) -> str:
        """Return a regular expression for the names of the experiments that load no model."""
        recipes = {f"_{name}": recipe for name, recipe in self.config.recipes.items()}
        recipes[""] = self.config.training
        suffixes = [name for name, r in recipes.items() if not METHODS[r.method].uses_model]
        return "|".join(f"none_sentence{suffix}" for suffix in suffixes) or "(?!)"

    def list_reported_experiments(self) -> list[str]:
        """Return the names of the experiments that the rule `all` builds."""
        report = self.config.report
        names = list_experiments(report.exhibits)
        kept = [name for name in names if not any(fnmatchcase(name, p) for p in report.skip)]
        return sorted({*kept, *report.experiments})

    def list_table1_tiers(self) -> list[str]:
        return list(TABLE1) if "table1" in self.config.report.exhibits else []

    def list_figures(self) -> list[str]:
        exhibits = self.config.report.exhibits
        return [name for name in FIGURES if name in exhibits]
