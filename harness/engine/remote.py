"""Runs the subjects of a job on a Dask cluster, a few to a task.

Each task has a process of its own there, because a worker's threads share Arb's precision and
because the engine forks.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

import cloudpickle

from ..oracle.errors import InputError, ProofError, UndecidedError
from ..oracle.rows.cluster import spread
from ..reports.model import Result

_SERVE = f"from {__name__} import serve; serve()"

Batch: TypeAlias = dict[int, Result]


def remote_results(
    address: str, run: Callable[[Sequence[int]], Batch], groups: Sequence[Sequence[int]]
) -> Iterator[Batch]:
    """Yield ``run(group)`` for each in turn, from this same folder if the workers have it."""

    def tasks() -> Iterator[tuple[bytes, Path]]:
        for group in groups:
            try:
                yield cloudpickle.dumps((run, group)), Path.cwd()
            except (pickle.PicklingError, TypeError) as error:
                raise InputError(f"the subject cannot be sent to a worker: {error}") from None

    return spread(address, _in_a_process, tasks())


def _in_a_process(task: tuple[bytes, Path]) -> Batch:
    payload, folder = task
    with TemporaryDirectory() as scratch:
        (path := Path(scratch, "task")).write_bytes(payload)
        done = subprocess.run(
            [sys.executable, "-P", "-c", _SERVE, path],
            cwd=folder if folder.is_dir() else None,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if done.returncode:
            last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(f"the run on a worker ended with status {done.returncode}: {last}")
        outcome: Batch | Exception = pickle.loads(path.read_bytes())
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def serve() -> None:
    """Replace the task in the file that is named by its outcome."""
    path = Path(sys.argv[1])
    run, group = pickle.loads(path.read_bytes())
    try:
        outcome = run(group)
    except (InputError, ProofError, UndecidedError) as error:
        outcome = error
    path.write_bytes(pickle.dumps(outcome))
