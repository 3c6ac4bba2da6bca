"""Numba's decorator and the array types, in a form that mypy can follow."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Compile to machine code on the first call. Sums may be reordered, for speed."""
    return cast(_Function, numba.njit(fastmath={"reassoc", "contract", "nsz"})(function))
