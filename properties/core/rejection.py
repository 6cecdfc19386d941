"""Rejects an example of a Hypothesis test if none of the laws called on it tested anything.

The decision waits for the example to end. Rejecting at once would skip the rest of the test, and
one that calls a law of full rank and a law of deficient rank would have no valid example.
"""

import sys
from weakref import WeakKeyDictionary

_tested = WeakKeyDictionary[object, bool]()
"""For each example that is running, whether a law has tested anything."""


def record(tested: bool) -> None:
    """Note the outcome of one law. Outside a Hypothesis test this does nothing."""
    if "hypothesis" not in sys.modules:  # it is slow to load
        return
    from hypothesis import control, errors

    if not control.currently_in_test_context():
        return
    example = control.current_build_context()

    def conclude() -> None:
        failing = sys.exception() is not handled
        if not _tested.pop(example) and not failing:
            raise errors.UnsatisfiedAssumption("no law tested anything")

    if example not in _tested:
        handled = sys.exception()
        control.cleanup(conclude)
    _tested[example] = tested or _tested.get(example, False)
