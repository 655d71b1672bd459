"""The rows of typed tables: Parquet, `datasets`, and data frames."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any, NamedTuple

from polyco.errors import InputError
from polyco.formats.annotated.token_lines import is_tokenised
from polyco.formats.sources import HUB_PREFIX
from polyco.formats.tabular.records import Fields

# Few enough that a batch of long texts is small in memory.
_BATCH_ROWS = 256


class Batch(NamedTuple):
    """`fields` are as the table spells them, and `schema` has its Arrow types, if any."""

    rows: Iterable[Any]
    fields: Fields
    schema: Any = None


def missing_extra(name: str) -> InputError:
    return InputError(f'{name}: this needs the "datasets" extra; in a clone: pip install ".[datasets]"')


def _wanted(columns: list[Any], fields: Fields, name: str) -> tuple[Fields, list[Any]]:
    """Other columns are not read at all: they may be large, or need a library to decode."""
    if is_tokenised(dict.fromkeys(columns), fields.text):
        return fields, columns
    fields = fields.in_table(columns, name)
    return fields, [column for column in columns if fields.keep or column in fields.names]


def _arrow_batch(table: Any, fields: Fields, name: str) -> Batch:
    fields, columns = _wanted(table.schema.names, fields, name)
    table = table.select(columns)
    return Batch(table.to_pylist(), fields, table.schema.remove_metadata())


def parquet_batches(stream: IO[bytes], name: str, fields: Fields) -> Iterator[Batch]:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise missing_extra(name) from error
    try:
        file = pyarrow.parquet.ParquetFile(stream, buffer_size=io.DEFAULT_BUFFER_SIZE * 128, pre_buffer=False)
        _, columns = _wanted(file.schema_arrow.names, fields, name)
        for table in file.iter_batches(batch_size=_BATCH_ROWS, columns=columns):
            yield _arrow_batch(table, fields, name)
    except pyarrow.ArrowException as error:
        raise InputError(f"{name}: not a readable Parquet file: {error}") from error


def dataset_batches(name: str, fields: Fields) -> Iterator[Batch]:
    """`name` is a folder from save_to_disk, or hf:NAME[:CONFIG][@SPLIT]."""
    # Otherwise `datasets` reports even a local load over the network.
    os.environ.setdefault("HF_UPDATE_DOWNLOAD_COUNTS", "0")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        import datasets
    except ImportError as error:
        raise missing_extra(name) from error
    try:
        if hub := re.fullmatch(rf"{HUB_PREFIX}([^:@]+)(?::([^@]+))?(?:@(.+))?", name):
            data = datasets.load_dataset(hub[1], hub[2], split=hub[3], streaming=True)
        else:
            data = datasets.load_from_disk(name)
        for split in data.values() if isinstance(data, dict) else [data]:
            yield from _split_batches(split, fields, name)
    except InputError:
        raise
    except Exception as error:  # `datasets` has no common base for its own errors and its network library's.
        raise InputError(f"{name}: cannot load the dataset: {error}") from error


def _split_batches(split: Any, fields: Fields, name: str) -> Iterator[Batch]:
    """As Arrow, which undoes any saved format and decodes no image or sound."""
    split = split.with_format(None)
    if split.column_names:
        split = split.select_columns(_wanted(split.column_names, fields, name)[1])
    for table in split.with_format("arrow").iter(batch_size=_BATCH_ROWS):
        yield _arrow_batch(table, fields, name)


def python_batches(texts: Any, fields: Fields) -> Iterator[Batch]:
    """Tables are told by their methods, so that no library of them need be imported."""
    name = "the table"
    if hasattr(texts, "itertuples"):
        fields, columns = _wanted(list(texts.columns), fields, name)
        for start in range(0, len(texts), _BATCH_ROWS):
            rows = texts.iloc[start : start + _BATCH_ROWS][columns]
            yield Batch(rows.astype(object).where(rows.notna(), None).to_dict("records"), fields)
    elif hasattr(texts, "isna"):
        yield Batch(("" if is_empty else text for text, is_empty in zip(texts, texts.isna())), fields)
    elif hasattr(texts, "iter_rows"):
        fields, columns = _wanted(texts.columns, fields, name)
        yield Batch(texts.select(columns).iter_rows(named=True), fields)
    elif hasattr(texts, "schema") and hasattr(texts, "to_pylist"):
        for start in range(0, len(texts), _BATCH_ROWS):
            yield _arrow_batch(texts.slice(start, _BATCH_ROWS), fields, name)
    elif isinstance(texts, Mapping):
        yield _columns_batch(texts, fields, name)
    elif hasattr(texts, "with_format"):
        yield from _split_batches(texts, fields, name)
    elif isinstance(texts, str | bytes) or not isinstance(texts, Iterable) and not hasattr(texts, "__getitem__"):
        raise InputError("resolve_many takes many texts; call resolve for one")
    else:
        yield Batch(texts, fields)


def _columns_batch(table: Mapping[Any, Any], fields: Fields, name: str) -> Batch:
    if hasattr(table, "with_format"):
        raise InputError(f"choose one of the splits {list(table)}")
    fields, names = _wanted(list(table), fields, name)
    columns = [table[column] for column in names]
    if any(isinstance(column, str | bytes | Mapping) or not hasattr(column, "__len__") for column in columns):
        raise InputError("a dictionary must hold a list for each column; put a single record in a list")
    if len(set(map(len, columns))) > 1:
        raise InputError(f"the columns {names} differ in length")
    return Batch((dict(zip(names, cells)) for cells in zip(*columns)), fields)
