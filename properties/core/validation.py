"""The base of the records that are made from a user's keywords."""

import reprlib
from collections.abc import Iterable
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from ...cases.files import first_fault
from ...oracle.errors import InputError


class Keywords(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Take this record's own keywords from those given. One that is None is not given."""
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as failure:
            error = first_fault(failure)
            if isinstance(own := error.get("ctx", {}).get("error"), InputError):
                raise own from None
            cause = error["msg"].replace("Input should", "it must")
            place = f"{error['loc'][0]} cannot be {reprlib.repr(error['input'])}"
            raise InputError(f"{place}: {cause}") from None


def several(given: Any) -> tuple[Any, ...]:
    """Take one value for a list of one."""
    return (given,) if isinstance(given, str) or not isinstance(given, Iterable) else tuple(given)
