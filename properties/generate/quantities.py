"""Columns as they are recorded: in everyday units, to a few digits, and seldom centred."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ...oracle.exact.numbers import Floats
from ..core.recipe import Draw

Quantity: TypeAlias = Callable[[Draw, Floats], Floats]
"""Turns scores of about unit size into measurements that rise with them."""


def _about(mean: float, spread: float, decimals: int) -> Quantity:
    return lambda _, z: np.round(mean + spread * z, decimals)


def _skewed(median: float, spread: float, decimals: int) -> Quantity:
    """Positive, with a long upper tail. ``spread`` is that of the logarithm."""
    return lambda _, z: np.round(median * np.exp(spread * np.clip(z, -3, 4)), decimals)


def _ranks(z: Floats) -> Floats:
    """Return evenly spaced values from 0 to just under 1, in the order of ``z``."""
    return z.argsort().argsort() / len(z)


def year(draw: Draw, z: Floats) -> Floats:
    """A few recent years with many rows each, or up to a century of them."""
    span = draw.pick(5, 12, 30, 30, 100)
    return np.floor(draw.between(2015, 2025) - float(span) * (1 - _ranks(z)))


def dummy(draw: Draw, z: Floats) -> Floats:
    """As often 1 as 0, or 1 in only a few rows."""
    return (_ranks(-z) < float(draw.pick(0.5, 0.5, 0.2, 0.02))).astype(float)


def coded(draw: Draw, z: Floats) -> Floats:
    """Whole numbers, among them one that some files use for a missing value. Here it is data."""
    values = np.round(500 * z)
    values[draw.between(0, len(z) - 1)] = draw.pick(-9999, -999, 999, 9999)
    return values


def seconds(draw: Draw, z: Floats) -> Floats:
    """Since 1970, over an hour, a day, a year or a decade."""
    return np.round(1.7e9 + float(draw.pick(3600, 86400, 3.15e7, 3.15e8)) * _ranks(z))


def milliseconds(draw: Draw, z: Floats) -> Floats:
    return 1000 * seconds(draw, z) + draw.whole(0, 999, len(z))


price = _skewed(3e5, 0.5, -2)
income = _skewed(5e4, 0.6, 0)
population = _skewed(1e5, 1.2, 0)
revenue = _skewed(4e7, 0.7, 2)
profit = _about(2e4, 3e5, 2)
area = _skewed(1800, 0.35, 0)
pressure = _about(101325, 700, 0)
day_number = _about(45000, 200, 0)
gdp = _skewed(5e11, 1.3, -6)

rate = _skewed(0.04, 0.4, 4)
daily_return = _about(3e-4, 0.01, 6)
concentration = _skewed(2e-5, 0.6, 9)
age = _skewed(40, 0.3, 0)
rooms = _skewed(3, 0.4, 0)
percentage = _about(55, 12, 1)
kelvin = _about(288, 6, 2)
latitude = _about(47.6, 0.1, 4)
longitude = _about(-122.3, 0.1, 4)

LARGE = (price, price, income, population, revenue, profit, area, area, coded)
SMALL = (rate, rate, daily_return, concentration)
MODEST = (dummy, dummy, age, rooms, percentage)
OFFSET = (year, year, year, latitude, longitude, kelvin, pressure, day_number)
"""Those whose mean is far above their spread."""
