"""The Dantzig selector."""

from .solve import Dantzig, dantzig

__all__ = ["Dantzig", "dantzig"]
