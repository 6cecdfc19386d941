"""Each solver shows an example, and the examples run."""

import doctest

import pytest

from lsqcert.oracle import textbook

SOLVERS = [name for name in textbook.__all__ if name.islower()]


@pytest.mark.parametrize("name", SOLVERS)
def test_the_example(name):
    (example,) = doctest.DocTestFinder().find(getattr(textbook, name))
    result = doctest.DocTestRunner().run(example)
    assert result.attempted
    assert not result.failed
