"""The ways in which a question to lsqcert can go unanswered."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """The input is at fault. The message names the argument and the cause."""


class IrrationalError(InputError):
    """An exact solver was given a number such as ``sqrt(3)``."""


class UndecidedError(ArithmeticError):
    """An enclosure stayed too wide at the highest precision. This proves nothing."""


class ProofError(ArithmeticError):
    """A checker refused a solver's answer. The fault is lsqcert's, never the subject's."""


def require(holds: object, claim: str) -> None:
    """Refuse the answer unless ``claim`` holds."""
    if not holds:
        raise ProofError(f"lsqcert's own answer failed its check that {claim}")


def unknown(what: str, name: object, known: Iterable[str], otherwise: str = "") -> InputError:
    """Build the error for a name that is not among ``known``, with the nearest one.

    >>> unknown("method", "osl", ["ols", "qr"])
    InputError("unknown method 'osl': did you mean 'ols'?")
    """
    names = {choice.lower(): choice for choice in known}
    nearest = difflib.get_close_matches(str(name).lower(), names, n=1)
    hint = (
        f"did you mean {names[nearest[0]]!r}?"
        if nearest
        else otherwise or f"choose from {', '.join(names.values())}"
    )
    return InputError(f"unknown {what} {name!r}: {hint}")
