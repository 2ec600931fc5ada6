"""The base class and the registry of specs.

A spec describes one value of an experiment's name or recipe. Its class variables state what it
requires, its fields are the settings that it takes, and its methods call the library. Spec modules
import the library lazily, so reading a registry imports neither torch nor polars.
"""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict


class Spec(BaseModel):
    """An implementation with its settings. A subclass's default `name` is its registry key."""

    model_config = ConfigDict(frozen=True, extra="ignore")

    name: str


class SpecRegistry[T: Spec](dict[str, type[T]]):
    """Spec classes by name, in the order given."""

    def __init__(self, *spec_classes: type[T]) -> None:
        super().__init__({cls.model_fields["name"].default: cls for cls in spec_classes})

    def create_spec(self, name: str, settings: Mapping[str, Any] | None = None) -> T:
        """Instantiate the spec `name` with those keys of `settings` that it has fields for."""
        return self[name].model_validate(settings or {})

    def parse_spec(self, serialized: Mapping[str, Any]) -> T:
        """Restore a spec from the result of its `model_dump`."""
        return self.create_spec(serialized["name"], serialized)
