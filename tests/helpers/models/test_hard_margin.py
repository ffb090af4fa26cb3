import numpy as np
import pytest

from helpers import SVM, datasets


def corridor(width):
    """Two squares of points either side of a tilted corridor."""
    X, y = np.random.default_rng(0).random((200, 2)), np.repeat([-1, 1], 100)
    X[:, 0] *= y
    X[[0, 1, 100, 101]] = [[0, 0], [0, 1], [0, 0.2], [0, 0.7]]
    X[100:, 0] += width
    return X @ [[0.6, 0.8], [-0.8, 0.6]], y


@pytest.mark.parametrize("unit", [1e-8, 1, 1e8])
@pytest.mark.parametrize("width", [10, 1, 1e-3, 1e-6, 1e-9])
def test_finds_a_narrow_margin_in_any_unit(width, unit):
    X, y = corridor(width)
    model = SVM(np.inf).fit(X * unit, y)
    assert model.converged_
    assert 2 / np.linalg.norm(model.coef_) == pytest.approx(width * unit, rel=1e-6)
    assert (y * model.decision_function(X * unit)).min() == pytest.approx(1, abs=1e-5)
    assert not model.slack_.any()


@pytest.mark.filterwarnings("ignore:SVM did not converge")
def test_finds_a_margin_close_to_the_rounding_of_the_data():
    X, y = corridor(1e-12)
    assert 2 / np.linalg.norm(SVM(np.inf).fit(X, y).coef_) == pytest.approx(1e-12, rel=1e-2)


@pytest.mark.parametrize("width", [0, -1e-9, -0.5])
@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
def test_says_when_there_is_none(width, loss):
    with pytest.raises(ValueError, match="no hard margin.*finite C"):
        SVM(np.inf, loss).fit(*corridor(width))


def test_one_wrong_label_among_thousands():
    X, y = datasets.two_blobs(4000, 4000, d=12)
    assert len(SVM(np.inf).fit(X, y).support_) <= 3
    y[0] = 1
    with pytest.raises(ValueError, match="no hard margin"):
        SVM(np.inf).fit(X, y)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_equal_rows_with_opposite_labels_have_none(kernel):
    with pytest.raises(ValueError, match="no hard margin"):
        SVM(np.inf, kernel=kernel).fit([[0], [1], [1], [2]], [0, 0, 1, 1])


def test_a_pile_of_nearly_equal_rows_with_opposite_labels_has_none():
    X = [[0, -2], [1e-8, 1e-8], [0, 0], [0, 0], [4, -2], [0, -2]]
    with pytest.raises(ValueError, match="no hard margin"):
        SVM(np.inf, kernel="rbf").fit(X, [0, 0, 1, 0, 1, 0])


@pytest.mark.parametrize(
    ("kernel", "data"),
    [
        ("linear", datasets.penguins(["bill_depth_mm", "body_mass_g"], ["Adelie", "Gentoo"])),
        ("rbf", datasets.circles(100, flipped=0.1)),
    ],
)
def test_any_c_above_the_largest_alpha_gives_the_same_model(kernel, data):
    hard = SVM(np.inf, kernel=kernel, gamma=10).fit(*data)
    soft = SVM(2 * hard.alpha_.max(), kernel=kernel, gamma=10).fit(*data)
    assert hard.decision_function(data[0]) == pytest.approx(
        soft.decision_function(data[0]), abs=1e-4
    )
