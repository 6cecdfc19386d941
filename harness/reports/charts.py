"""The geometry of the HTML report's charts. The template draws them as SVG."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from .model import Result

WIDTH, HEIGHT = 620, 300
LEFT, RIGHT, TOP, BOTTOM = 56, 12, 10, 42
MOST_DIGITS = 16


@dataclass
class Chart:
    """Marks in pixels, for data within the two ranges."""

    x_range: tuple[float, float]
    y_range: tuple[float, float]
    x_label: str
    y_label: str
    dots: list[tuple[str, float, float]] = field(default_factory=list)
    lines: list[tuple[str, str]] = field(default_factory=list)
    x_ticks: list[tuple[float, str]] = field(default_factory=list)
    y_ticks: list[tuple[float, str]] = field(default_factory=list)

    def x(self, value: float) -> float:
        return round(LEFT + _share(value, *self.x_range) * (WIDTH - LEFT - RIGHT), 1)

    def y(self, value: float) -> float:
        return round(HEIGHT - BOTTOM - _share(value, *self.y_range) * (HEIGHT - TOP - BOTTOM), 1)

    def marks(self) -> list[tuple[str, list[tuple[float, float]]]]:
        """Return the dots by style, with the misses last so that they lie on top."""
        styles = ("limit", "passed", "refused", "missed")
        return [(s, sorted({(x, y) for own, x, y in self.dots if own == s})) for s in styles]

    def line(self, style: str, xs: Any, ys: Any) -> None:
        points = (f"{self.x(x)},{self.y(y)}" for x, y in zip(xs, ys, strict=True))
        self.lines.append((style, " ".join(points)))


def _share(value: float, start: float, end: float) -> float:
    return float(np.clip((value - start) / (end - start or 1.0), 0.0, 1.0))


def digits(result: Result) -> Chart | None:
    """Correct digits against κ. Each problem has its own limit, drawn as a dash."""
    if not result.points:
        return None
    kappas = np.log10([point.condition for point in result.points])
    decades = max(int(np.ceil(kappas.max())), 4)
    chart = Chart((0, decades), (0, MOST_DIGITS), "condition number κ", "correct digits")
    chart.x_ticks = [(chart.x(k), f"1e{k}" if k else "1") for k in range(0, decades + 1, 2)]
    chart.y_ticks = [(chart.y(k), str(k)) for k in range(0, MOST_DIGITS + 1, 4)]
    for kappa, point in zip(kappas, result.points, strict=True):
        limit, error = (-np.log10(np.clip(e, 1e-16, 1)) for e in (point.limit, point.error))
        chart.dots.append(("limit", chart.x(kappa), chart.y(limit)))
        chart.dots.append((point.outcome, chart.x(kappa), chart.y(error)))
    return chart


def paths(exact: dict[str, Any], got: dict[str, Any] | None) -> Chart | None:
    """A subject's coefficients over the exact ones, if the answer is a path."""
    if not got or not {"lambdas", "coefs"} <= exact.keys() & got.keys():
        return None
    curves = {
        style: (_floats(part["lambdas"]).ravel(), _floats(part["coefs"]))
        for style, part in (("exact", exact), ("theirs", got))
    }
    if not all(np.isfinite(a).all() and a.size for pair in curves.values() for a in pair):
        return None
    top = max(lambdas.max() for lambdas, _ in curves.values())
    values = np.concatenate([coefs.ravel() for _, coefs in curves.values()])
    chart = Chart((top, 0), (values.min(), values.max()), "λ", "coefficients")
    chart.x_ticks = [(chart.x(v), f"{v:.3g}") for v in np.linspace(top, 0, 5)]
    chart.y_ticks = [(chart.y(v), f"{v:.3g}") for v in np.linspace(*chart.y_range, 5)]
    for style, (lambdas, coefs) in curves.items():
        for column in coefs.reshape(len(lambdas), -1).T:
            chart.line(style, lambdas, column)
    return chart


def _floats(values: Any) -> Any:
    """An exact answer may hold fractions as text."""
    return np.vectorize(lambda v: float(Fraction(v)) if isinstance(v, str) else v, otypes=[float])(
        np.array(values, object)
    )
