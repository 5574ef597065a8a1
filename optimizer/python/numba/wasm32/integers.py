"""What the names of the default integer mean in compiled code: the same as on 64-bit Linux."""

import re
import sys
from typing import Any

import numpy as np

MAXSIZE = 2**63 - 1

_SIGNED = ("int", "int_", "intp", "long", "l", "n", "p")
_UNSIGNED = ("uint", "uintp", "ulong", "L", "N", "P")
_TYPES: dict[str, type] = {**dict.fromkeys(_SIGNED, np.int64), **dict.fromkeys(_UNSIGNED, np.uint64)}
_CODES = {name: np.dtype(scalar).char for name, scalar in _TYPES.items()}


def attribute(owner: object, name: str, *default: object) -> Any:
    """As `getattr`. This has to go by the name, since here `np.intp` and `np.int32` are one object."""
    value = getattr(owner, name, *default)
    if owner is np:
        return _TYPES.get(name, value)
    return MAXSIZE if owner is sys and name == "maxsize" else value


def dtype(description: Any) -> Any:
    """As `np.dtype`."""
    if description is int:
        return np.dtype(np.int64)
    if isinstance(description, str):
        # A name may follow a byte order or a count, or be one of a record's fields.
        description = re.sub(r"[A-Za-z]\w*", lambda name: _CODES.get(name[0], name[0]), description)
    return np.dtype(description)
