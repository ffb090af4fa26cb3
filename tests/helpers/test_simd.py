"""A browser's NumPy has no BLAS, so large products take another route there. Take it here too."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
import wasmtime

from helpers import SVM, LogisticRegression, SoftmaxRegression, arrays, datasets, simd

WASM = Path(simd.__file__).with_name("product.wasm")


@pytest.fixture
def browser_route(monkeypatch):
    """The same kernel, with wasmtime in the browser's place. Returns the list of its calls."""
    store, calls = wasmtime.Store(), []
    memory = wasmtime.Memory(store, wasmtime.MemoryType(wasmtime.Limits(200, None)))
    kernel = wasmtime.Instance(store, wasmtime.Module(store.engine, WASM.read_bytes()), [memory])
    multiply = kernel.exports(store)["multiply"]

    def run(a, b, c, *layout):
        calls.append(layout)
        c_at, fence = a.nbytes + b.nbytes, np.full(c.size + 8, np.nan)
        memory.write(store, a.tobytes() + b.tobytes() + fence.tobytes())
        multiply(store, 0, a.nbytes, c_at, *layout)
        written = np.frombuffer(memory.read(store, c_at, c_at + fence.nbytes))
        assert np.isnan(written[c.size :]).all(), "it writes nothing beyond its result"
        c[:] = written[: c.size]

    monkeypatch.setattr(simd, "_run", run)
    monkeypatch.setattr(arrays, "HAS_BLAS", False)
    return calls


def test_the_kernel_is_its_source_assembled():
    assert WASM.read_bytes() == wasmtime.wat2wasm(WASM.with_suffix(".wat").read_text("utf-8"))


def test_the_kernel_multiplies_any_shape_in_any_layout(browser_route):
    rng = np.random.default_rng(0)
    layouts = [np.asarray, np.asfortranarray, lambda a: a.repeat(2, 1)[:, ::2], np.float32, np.int8]
    for m, k, n, left, right in product([4, 5, 11], [1, 2, 9], [4, 7, 8], layouts, layouts):
        a, b = left(5 * rng.normal(size=(m, k))), right(5 * rng.normal(size=(k, n)))
        found = simd.multiply(a, b)
        np.testing.assert_allclose(found, a.astype(float) @ b.astype(float), atol=1e-10)
        assert found.flags.c_contiguous, "LogLoss writes to the scores through a flat view"


@pytest.mark.parametrize("shapes", [[(4, 5), (6, 4)], [(3, 5), (5, 4)], [(4, 0), (0, 4)]], ids=str)
def test_shapes_that_would_lead_the_kernel_astray_are_refused(shapes, browser_route):
    with pytest.raises(ValueError, match="cannot multiply"):
        simd.multiply(*map(np.ones, shapes))
    assert not browser_route


@pytest.mark.parametrize("shape", [(5, 0, 5), (2, 3, 4), (1, 90_000, 1), (27, 61, 3001)], ids=str)
def test_products_are_numpy_s(shape, browser_route):
    rng = np.random.default_rng(0)
    a, b = (rng.normal(size=size) for size in (shape[:2], shape[1:]))
    arrays.product(a, b, out := np.empty(shape[::2]))
    np.testing.assert_allclose([arrays.product(a, b), out], [a @ b, a @ b], atol=1e-9)
    assert bool(browser_route) == (shape[0] == 27)


@pytest.mark.parametrize("size", [1, 3, 63, 64, 201])
def test_the_cholesky_factor_is_numpy_s(size, browser_route):
    rows = np.random.default_rng(size).normal(size=(size, size + 5))
    matrix = rows @ rows.T
    np.testing.assert_allclose(arrays.cholesky(matrix), np.linalg.cholesky(matrix), atol=1e-9)
    assert bool(browser_route) == (size >= 64)


@pytest.mark.parametrize("gamma", [0.01, 1, 30])
@pytest.mark.parametrize("C", [1e-3, 1, 1e4, 1e7])
def test_a_kernel_fit_is_the_same_though_its_matrix_is_nearly_singular(C, gamma, request):
    X, y = datasets.circles(150, flipped=0.1)
    X, y = np.vstack([X, X[:20]]), np.append(y, y[:20])
    svm = SVM(C, kernel="rbf", gamma=gamma)
    with_blas = svm.fit(X, y).decision_function(X)
    calls = request.getfixturevalue("browser_route")
    np.testing.assert_allclose(svm.fit(X, y).decision_function(X), with_blas, atol=1e-3)
    assert calls


@pytest.mark.parametrize("rows", [40, 600], ids=["wide", "tall"])
@pytest.mark.parametrize("Model", [SVM, LogisticRegression, SoftmaxRegression])
def test_fits_are_the_same(Model, rows, request):
    pixels, digit = datasets.digits()
    X, y = pixels / 16, digit if Model is SoftmaxRegression else digit % 2
    with_blas = Model().fit(X[:rows], y[:rows]).decision_function(X)
    calls = request.getfixturevalue("browser_route")
    without = Model().fit(X[:rows], y[:rows]).decision_function(X)
    assert calls
    np.testing.assert_allclose(without, with_blas, atol=1e-3)
