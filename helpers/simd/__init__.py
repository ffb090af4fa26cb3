"""Matrix products for the browser, whose NumPy has no BLAS and multiplies one number at a time.

`benchmarks/simd.py` measures the gain. After editing `product.wat`, assemble it again:

    Path("product.wasm").write_bytes(wasmtime.wat2wasm(Path("product.wat").read_text("utf-8")))
"""

from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK = 4
_STRIP = 32  # columns


def multiply(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    """a @ b, which must have at least BLOCK rows and columns."""
    if not b.flags.c_contiguous and b.size > a.size:  # reordering the smaller one is quicker
        return np.ascontiguousarray(multiply(b.T, a.T).T)
    m, k = a.shape
    n = b.shape[1]
    if len(b) != k or min(m, n) < BLOCK or not k:  # the kernel would stray outside the arrays
        raise ValueError(f"The kernel cannot multiply the shapes {a.shape} and {b.shape}.")
    if a.flags.f_contiguous:  # the steps to the next row and column of a, in bytes
        down, across = 8, 8 * m
        left = np.asarray(a.T, float).ravel()
    else:
        down, across = 8 * k, 8
        left = np.asarray(a, float).ravel()
    right = np.asarray(b, float).ravel()
    result = np.empty(m * n)
    _run(left, right, result, m, k, n, down, across)
    return result.reshape(m, n)


def cholesky(a: NDArray[Any]) -> NDArray[Any]:
    """The lower factor, a strip of columns at a time, so that most of the work is products."""
    lower = np.zeros(a.shape)
    strips = max(len(a) // _STRIP, 1)
    for i, j in pairwise(np.linspace(0, len(a), strips + 1, dtype=int)):
        strip = a[i:, i:j]
        if i > 0:
            strip = strip - multiply(lower[i:, :i], lower[i:j, :i].T.copy())
        corner = np.linalg.cholesky(strip[: j - i])
        lower[i:j, i:j] = corner
        lower[j:, i:j] = np.linalg.solve(corner, strip[j - i :].T).T
    return lower


def _run(a: NDArray[Any], b: NDArray[Any], c: NDArray[Any], *layout: int) -> None:
    addresses = [array.__array_interface__["data"][0] for array in (a, b, c)]
    _kernel()(*addresses, *layout)


@cache
def _kernel() -> Any:
    """It shares Python's memory, so it works on the arrays where they lie."""
    from js import Object, Uint8Array, WebAssembly
    from pyodide_js import _module  # private: Pyodide has no public way to its memory

    code = Uint8Array.new(Path(__file__).with_name("product.wasm").read_bytes())
    imports = Object.new()
    imports.python = _module
    return WebAssembly.Instance.new(WebAssembly.Module.new(code), imports).exports.multiply
