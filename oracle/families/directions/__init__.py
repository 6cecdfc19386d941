"""Principal components regression and partial least squares."""

from .solve import Components, PrincipalComponents, pcr, pls

__all__ = ["Components", "PrincipalComponents", "pcr", "pls"]
