"""The base class of typed records that are stored as JSON."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from ncssb.errors import InputError


class Record(BaseModel):
    """An immutable record. A field's alias, where it has one, is its key in the stored file."""

    model_config = ConfigDict(frozen=True, validate_by_name=True, serialize_by_alias=True)

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a record from the JSON file at `path`.

        Raises:
            InputError: The file is not valid JSON, or does not match the record's fields.
        """
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            first_error = error.errors()[0]
            location = ".".join(map(str, first_error["loc"])) or "the file"
            raise InputError(
                f"{path}: is not a valid {cls.__name__} ({location}: {first_error['msg']})."
            ) from error

    def write(self, path: Path) -> None:
        """Write the record to `path` as indented JSON."""
        path.write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")
