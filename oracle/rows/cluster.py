"""Work on a Dask cluster, given the address of its scheduler."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from ..errors import InputError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

CONNECT_SECONDS = 10
DESERTED_SECONDS = 60
"""How long a scheduler may be without a worker."""


def spread(
    address: str, job: Callable[[Item], Outcome], items: Iterable[Item]
) -> Iterator[Outcome]:
    """Yield ``job(item)`` for each item, in order, with only a few under way for each thread.

    The scheduler keeps an item until its outcome is here, and so can repeat a lost worker's work.
    """
    try:
        import distributed
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'dask[distributed]'") from None
    dask: Any = distributed  # its annotations are partial
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    waiting = iter(items)
    running: deque[Any] = deque()
    with client:
        try:
            while True:
                room = max(0, 2 * sum(client.nthreads().values()) + 2 - len(running))
                running += (client.submit(job, item, pure=False) for item in islice(waiting, room))
                if not running:
                    return
                yield _outcome(client, running.popleft())
        except (dask.KilledWorker, dask.CancelledError, ImportError, OSError) as error:
            raise InputError(f"the cluster at {address} failed: {error}") from None


def _outcome(client: Any, future: Any) -> Any:
    staffed = time.monotonic()
    while time.monotonic() - staffed < DESERTED_SECONDS:
        try:
            return future.result(timeout=1)
        except TimeoutError:
            if future.status == "error":
                raise
            if client.nthreads():
                staffed = time.monotonic()
    raise OSError(f"it has had no worker for {DESERTED_SECONDS} s")
