"""The type that every module uses, and matrix products that are quick in a browser too."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers import simd

Array = NDArray[Any]
HAS_BLAS = sys.platform != "emscripten"


def product(a: Array, b: Array, out: Array | None = None) -> Array:
    too_small = min(len(a), b.shape[1]) < simd.BLOCK or len(a) * b.size < 50_000
    if HAS_BLAS or too_small:
        return np.matmul(a, b, out)
    if out is None:
        return simd.multiply(a, b)
    out[:] = simd.multiply(a, b)
    return out


def gram(a: Array) -> Array:
    return product(a, a.T)


def cholesky(a: Array) -> Array:
    return np.linalg.cholesky(a) if HAS_BLAS else simd.cholesky(a)
