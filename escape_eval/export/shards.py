"""An export's folder: Parquet files that `datasets` loads, and the record of them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from pydantic import JsonValue, NonNegativeInt

from escape_eval.store.files import naming
from levels.frozen import Frozen

RECORD_FILE = "export.json"
SHARD_EPISODES = 32


class ExportRecord(Frozen):
    version: Literal[1]
    settings: dict[str, JsonValue]
    """All that decides the rows."""
    episodes: int
    """How many are planned."""
    rows: tuple[NonNegativeInt, ...] = ()
    """In each shard that is complete. One with no rows has no file."""


def shard_file(folder: Path, number: int) -> Path:
    """By this name `datasets` takes it for the train split, and passes over the record."""
    return folder / f"train-{number:05d}.parquet"


def write_shard(file: Path, rows: Iterable[dict[str, Any]]) -> int:
    """Write a row at a time, and all or none. Gives their number."""
    from datasets import Dataset, Features, Image, Json, List, Value
    from pyarrow.parquet import ParquetWriter

    # As structs, messages would be padded with nulls, which chat templates print.
    features = Features(
        messages=List(Json()),
        images=List(Image()),
        tools=List(Json()),
        level=Value("string"),
        strict=Value("int8"),
    )
    draft, count = file.with_name(f".{file.name}.part"), 0
    try:
        with naming(file), ParquetWriter(draft, features.arrow_schema) as writer:
            for row in rows:
                writer.write_table(Dataset.from_list([row], features).data.table)
                count += 1
        if count:
            draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
    return count
