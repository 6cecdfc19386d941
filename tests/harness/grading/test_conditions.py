"""Where wrong code fails, when no known mistake says why."""

import pytest

from lsqcert.grading.conditions import where_it_fails
from lsqcert.properties import pose

PROBLEMS = [pose("ols", X=[[x], [x]], y=[1, x % 2]) for x in range(1, 41)]


@pytest.mark.parametrize(
    ("fails", "expected"),
    [
        (lambda x: True, "It fails on every problem: on all 40 that were tried."),
        (
            lambda x: x > 20,
            "It fails whenever the root mean square of X is large: on all 20 such problems "
            "(above 20), and on 0 of the others. It passes all 20 in which the root mean square "
            "of X is small (below 21).",
        ),
        (lambda x: x % 5 > 0, "It fails on most problems: on 32 of 40."),
    ],
)
def test_only_what_the_counts_show_is_said(fails, expected):
    assert where_it_fails({p: bool(fails(p["X"][0, 0])) for p in PROBLEMS}) == expected
