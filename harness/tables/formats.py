"""Opens a table by the ending of its name."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..oracle.errors import InputError
from . import nist
from .delimited import opened, read_delimited
from .table import Reading, Table

WORKBOOKS = (".xlsx", ".xlsm")
PARQUET = (".parquet", ".pq", ".parq")
BINARY = (*PARQUET, ".npy")
_UNREAD = (".xls", ".ods", ".npz", ".sav", ".rds", ".rdata", ".tar", ".tgz", ".7z")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before whatever goes wrong with it."""
    try:
        yield
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def open_table(path: Path, wanted: Sequence[str], reading: Reading) -> Table:
    """Read the names and the first rows. The ``wanted`` names help to find the header."""
    suffix = path.suffix.lower()
    if path.is_dir():
        from .binary import read_parquet

        return read_parquet(path)
    if not path.is_file():
        raise InputError("it is not a regular file" if path.exists() else "there is no such file")
    if suffix in _UNREAD:
        raise InputError(f"{suffix} files are not read: save it as CSV, xlsx or Parquet")
    if suffix in WORKBOOKS:
        from .workbook import read_workbook

        return read_workbook(path, wanted, reading)
    if suffix == ".dta":
        from .stata import read_stata

        return read_stata(path)
    if suffix in BINARY:
        from .binary import read_npy, read_parquet

        return read_npy(path) if suffix == ".npy" else read_parquet(path)
    with opened(path, reading.encoding) as file:
        start = file.read(nist.MAX_CHARACTERS)
    if start.lstrip().startswith(nist.SIGNATURE):
        return nist.read_nist(path, start)
    return read_delimited(path, wanted, reading)
