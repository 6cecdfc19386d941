"""A wrong adapter is a false accusation, so each is held to the oracle under each option."""

import itertools

import numpy as np
import pytest

import lsqcert
from lsqcert.properties import deck
from lsqcert.subjects import loading, wire
from lsqcert.subjects.libraries import all_solvers
from lsqcert.subjects.subject import resolve

VALUES = {
    "intercept": ("none", "first", "last"),
    "weights": (None, True),
    "outputs": ("one", "many"),
}


@pytest.mark.parametrize("solver", all_solvers().values(), ids=lambda solver: solver.name)
def test_an_adapter_solves_its_methods(solver):
    pytest.importorskip(solver.library)
    for use in solver.uses:
        for values in itertools.product(*(VALUES[name] for name in use.accepts)):
            given = {k: v for k, v in zip(use.accepts, values, strict=True) if v}
            (subject,) = resolve(solver.name, use.method, given)
            fit, _ = loading.load(subject.code)
            hand = deck.deal(subject.method, subject.options, subject.method.families[0], 0, 0.05)
            assert hand
            for problem in hand:
                result = problem.exam.read(fit(*problem.arguments()))
                assert problem.exam.error(result) < 1e-10, (use.method, given)


def test_a_library_means_all_its_solvers():
    report = lsqcert.certify("numpy", "ols", effort="quick")
    assert [r.subject for r in report.results] == ["numpy.linalg.lstsq", "numpy.linalg.pinv"]
    assert report.results[0].version == f"numpy {np.__version__}"


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_floats_cross_the_pipe_bit_for_bit(dtype):
    values = np.frombuffer(np.random.default_rng(0).bytes(960), dtype).reshape(4, -1)
    for sent in (values, np.asfortranarray(values), values[:0], values[0, 0]):
        received = wire.unpack(wire.pack(sent))
        assert (received.tobytes(), received.shape) == (sent.tobytes(), sent.shape)
        assert np.isfortran(received) == np.isfortran(np.asarray(sent))
