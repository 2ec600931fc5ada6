"""Reading a task's Parquet inputs. Several paths are concatenated in order."""

from pathlib import Path

lazy import polars as pl


def scan_table(paths: Path | list[Path]) -> pl.LazyFrame:
    """Open a table lazily. Paths are literal: a user's directory name may contain `*` or `[`."""
    return pl.scan_parquet(paths, glob=False)


def read_table(paths: Path | list[Path]) -> pl.DataFrame:
    """Read a table into memory."""
    return scan_table(paths).collect()


def read_optional_table(paths: Path | list[Path] | None) -> pl.DataFrame | None:
    """Read a table, or return None if there is no path."""
    return read_table(paths) if paths else None
