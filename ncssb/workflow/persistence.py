"""Snakemake's record of each output, stored beside the results rather than in `.snakemake/`.

Snakemake takes an output without a record as current, and treats a download like any other job.
`RecordPolicy` changes both for this workflow's rules, and leaves those of a parent workflow alone.
It overrides private methods, which is safe because Snakemake's version is pinned.
"""

import ast
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import snakemake.api  # it imports snakemake.workflow, which cannot be imported first
from pydantic import ValidationError
from snakemake.persistence import (
    NO_PARAMS_CHANGE,
    RECORD_FORMAT_VERSION,
    MetadataRecord,
    ParamsChange,
    PersistenceBase,
)
from snakemake.persistence.db import DbPersistence
from snakemake.persistence.file import FilePersistence

from ncssb.storage.hashing import hash_value
from ncssb.workflow.commands import DOWNLOAD_PARAM, RUN
from ncssb.workflow.config import RESERVED_STUDY_NAMES

_RECORD_DIRECTORY_NAME = ".records"
_DIRECTORY_TIMESTAMP_NAME = ".snakemake_timestamp"


class RecordPolicy(PersistenceBase):
    """Decides which changes rerun a job. It is combined with one of Snakemake's backends."""

    def _read_record(self, key: str) -> MetadataRecord | None:
        try:
            return MetadataRecord.model_validate_json(_get_record_path(key).read_bytes())
        except FileNotFoundError, NotADirectoryError:
            return super()._read_record(key)
        except ValidationError:  # truncated by a kill or a full disk
            return None

    def _write_record(self, key: str, record: MetadataRecord) -> None:
        if record.code != RUN:
            super()._write_record(key, record)
            return
        path = _get_record_path(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(record.model_dump_json(), encoding="utf-8")

    def _params(self, job: Any) -> list[Any]:
        # The base class imports pandas, if it is installed, to serialize any value.
        return sorted(map(repr, job.non_derived_params)) if _is_task(job) else super()._params(job)

    def started(self, job: Any, external_jobid: str | None = None) -> None:
        """Invalidate the records of `job`, in case it never finishes."""
        super().started(job, external_jobid)
        if _is_download(job):
            self._record_download(job)
        elif _is_task(job):
            for output in job.output:
                self._write_record(str(output), _create_record(["<unfinished>"], None))

    async def incomplete(self, job: Any) -> list[Any]:
        """Never report a download, whose output exists only if it is complete."""
        return [] if _is_download(job) else await super().incomplete(job)

    def has_metadata(self, job: Any) -> bool:
        """Leave missing records to `params_changed`, which Snakemake calls if this is true."""
        return _is_task(job) or super().has_metadata(job)

    def params_changed(self, job: Any, file: Any = None) -> Any:
        """Also report an output without a record. For a download, report only a new request."""
        if not _is_task(job):
            return super().params_changed(job, file)
        files = job.output if file is None else [file]
        unrecorded = {f for f in files if self.metadata(f) is None and Path(f).exists()}
        if _is_download(job):
            if unrecorded and not self.dag.workflow.dryrun:
                self._record_download(job)
            return self._compare_requests(job)
        # No job writes a symbolic link, so the user has supplied that output.
        if unrecorded := {f for f in unrecorded if not Path(f).is_symlink()}:
            return ParamsChange(only_old={"<no record>"}, files=unrecorded)
        return super().params_changed(job, file)

    def _input_changed(self, job: Any, file: Any = None) -> bool:
        if _is_download(job):
            return False
        if super()._input_changed(job, file):
            return True
        if not _is_task(job) or not (end_time := self._get_end_time(file)):
            return False
        # Directories have no checksum, and a copy may not preserve the order of their times.
        return any(self._get_end_time(f) > end_time for f in job.input if Path(f).is_dir())

    def _code_changed(self, job: Any, file: Any = None) -> bool:
        return not _is_download(job) and super()._code_changed(job, file)

    def _software_stack_changed(self, job: Any, file: Any = None) -> bool:
        return not _is_download(job) and super()._software_stack_changed(job, file)

    def _get_end_time(self, file: Any) -> float:
        record = self._read_record(str(file))
        return (record and record.endtime) or 0

    def _record_download(self, job: Any) -> None:
        self._write_record(str(job.output[0]), _create_record(self._params(job), self._input(job)))

    def _compare_requests(self, job: Any) -> ParamsChange:
        record = self.metadata(job.output[0])
        if record is None or not record.params:
            return NO_PARAMS_CHANGE
        old = _parse_request(record.params, record.input or [])
        new = _parse_request(self._params(job), self._input(job))
        return ParamsChange(only_old=old - new, only_new=new - old, files=set(job.output))

    def restore_directory_times(self, work_directory: Path) -> None:
        """Reset the time of each output directory to the recorded one, which a copy may change."""
        for timestamp in work_directory.rglob(_DIRECTORY_TIMESTAMP_NAME):
            end_time = self._get_end_time(timestamp.parent)
            if end_time and timestamp.stat().st_mtime > end_time and os.access(timestamp, os.W_OK):
                os.utime(timestamp, (end_time, end_time))


class _FileBackend(RecordPolicy, FilePersistence):
    pass


class _DatabaseBackend(RecordPolicy, DbPersistence):
    pass


def install_record_policy() -> None:
    """Make Snakemake apply `RecordPolicy` to the DAGs that it builds from now on."""
    vars(snakemake.workflow).update(FilePersistence=_FileBackend, DbPersistence=_DatabaseBackend)


def _is_task(job: Any) -> bool:
    return not job.is_group() and job.rule.shellcmd == RUN


def _is_download(job: Any) -> bool:
    return _is_task(job) and DOWNLOAD_PARAM in job.rule.params.keys()  # noqa: SIM118 (a list)


def _get_record_path(output: str) -> Path:
    """Return a path in the directory of the study that `output` belongs to."""
    parts = output.split("/")
    depth = 2 if len(parts) > 2 and parts[1] not in RESERVED_STUDY_NAMES else 1
    return Path(*parts[:depth], _RECORD_DIRECTORY_NAME, hash_value(output)[:32])


def _create_record(params: list[str], inputs: list[str] | None) -> MetadataRecord:
    return MetadataRecord(
        code=RUN, params=params, input=inputs, record_format_version=RECORD_FORMAT_VERSION
    )


def _parse_request(params: Sequence[str], inputs: Sequence[str]) -> set[str]:
    """Return a download's settings and the digests of its sources, in any version's record."""
    fingerprint = json.loads(ast.literal_eval(params[0]))
    settings = fingerprint.get("params") or fingerprint["settings"]  # the key in version 0.1.0
    return {*map(str, settings.values()), *(Path(marker).parent.name for marker in inputs)}
