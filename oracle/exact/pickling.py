"""Lets answers be pickled, with FLINT's types and the functions that tighten their enclosures."""

import copyreg
import io
import pickle
import pkgutil
from functools import cache
from typing import Any

from flint import arb, arb_mat, ctx, fmpq_mat, fmpq_poly, fmpz_mat


class HoldsFunctions:
    """Plain pickle takes no lambda, so cloudpickle writes such an object and all that it holds."""

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
            def reducer_override(self, item: Any) -> Any:
                if isinstance(item, HoldsFunctions):
                    return object.__new__, (type(item),), vars(item)
                if item is ctx:  # a copy would not follow the working precision
                    return pkgutil.resolve_name, ("flint:ctx",)
                if type(item) is type(cache(len)) and "<locals>" in item.__qualname__:
                    return cache, (item.__wrapped__,)
                return super().reducer_override(item)

        Pickler(file := io.BytesIO()).dump(self)
        return pickle.loads, (file.getvalue(),)


def _ball(ball: arb) -> tuple[Any, ...]:
    """The midpoint is kept exactly. The radius may grow by its last bit."""
    return arb, (ball.mid().man_exp(), ball.rad().man_exp()) if ball.is_finite() else ("nan",)


def _matrix(matrix: Any) -> tuple[Any, ...]:
    return type(matrix), (matrix.nrows(), matrix.ncols(), matrix.entries())


copyreg.pickle(arb, _ball)
copyreg.pickle(fmpq_poly, lambda polynomial: (fmpq_poly, (polynomial.coeffs(),)))
for _kind in (arb_mat, fmpq_mat, fmpz_mat):
    copyreg.pickle(_kind, _matrix)
