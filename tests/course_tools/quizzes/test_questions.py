"""Each question's answer, found again by another route from the numbers that are printed."""

import re
from ast import literal_eval
from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn import metrics
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from course_tools.quizzes.question import TOLERANCE, draw, written
from course_tools.quizzes.quiz import RECIPES, items
from helpers import SVM, LogisticRegression, OneVsRest, SoftmaxRegression, gradient_check

SEEDS = 200
SEEDS_SOLVED = 10
ALL = [recipe for recipes in RECIPES.values() for recipe in recipes]
each_question = pytest.mark.parametrize("recipe", ALL, ids=lambda recipe: recipe.__name__)


@cache
def drawn(recipe):
    return [draw(recipe, str(seed)) for seed in range(SEEDS)]


def root(function, low=-60, high=60):
    return optimize.brentq(function, low, high)


def minimum(function):
    return optimize.minimize_scalar(function, tol=1e-10)


def slope(function, at):
    return (function(at + 1e-5) - function(at - 1e-5)) / 2e-5


def blind(counts, **options):
    """The probability of class 1 from a model whose one feature tells it nothing."""
    y = np.repeat([0, 1], counts)
    return LogisticRegression(**options).fit(np.zeros((len(y), 1)), y).predict_proba([[0]])[0, 1]


def objective(w, b, p1, p2, C):
    return np.dot(w, w) / 2 + C * metrics.log_loss([1, 0], [p1, p2], normalize=False)


def new_weight(w, b, x1, x2, C, eta):
    def J(w):
        return w**2 / 2 + C * np.logaddexp(0, [-(w * x1 + b), w * x2 + b]).sum()

    return w - eta * slope(J, w)


def normalised(z):
    model = OneVsRest(LogisticRegression()).fit([[0], [1], [2]], [0, 1, 2])
    for part, score in zip(model.estimators_, z):
        part.intercept_ += score - part.decision_function([[0]])[0]
    return model.predict_proba([[0]])[0, model.predict([[0]])[0]]


def edge_of_the_middle(outer, middle, w, b):
    flat = blind([2 * outer, middle])
    assert special.expit(b) < flat  # The middle class does win in the middle.
    return root(lambda x: special.expit(w * x + b) - flat)


def f1_in_use(recall, fpr, rare, common):
    counts = [rare * recall, rare * (1 - recall), common * fpr, common * (1 - fpr)]
    assert np.allclose(counts, np.round(counts))
    return metrics.f1_score([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=counts)


def auc_by_pairs(rare, common):
    return metrics.roc_auc_score([1] * len(rare) + [0] * len(common), rare + common)


def cheapest_cut(w, b, alarm, miss):
    return root(lambda x: special.expit(w * x + b) * miss - special.expit(-w * x - b) * alarm)


def true_probability(rare, common, grown, said):
    shift = special.logit(blind([common, rare])) - special.logit(blind([common, grown]))
    return special.expit(special.logit(said) + shift)


def cross_entropy(z, y):
    return -special.log_softmax(z)[y - 1]


def gradient_entry(x1, j, p1, x2, other, p2, theta, C):
    assert np.allclose([sum(p1), sum(p2)], 1)

    def J(weight):
        logits = np.log([p1, p2])
        logits[:, j - 1] += (weight - theta) * np.array([x1, x2])
        log_p = special.log_softmax(logits, axis=1)
        return weight**2 / 2 - C * (log_p[0, j - 1] + log_p[1, other - 1])

    return slope(J, theta)


def relative_error(h, below, at, above, G):
    # On a parabola, the central difference is the same at every step.
    parabola = np.poly1d(np.polyfit([-h, 0, h], [below, at, above], 2))
    return gradient_check(lambda t: parabola(t[0]), lambda t: [G], [0.0]).relative_error


def balanced_accuracy(**counts):
    true, said = np.divmod(np.repeat(range(9), [counts[name] for name in sorted(counts)]), 3)
    return metrics.balanced_accuracy_score(true, said)


def third_class(second, third):
    return special.softmax(np.array([0, second, third]) + 7)[2]


def crossing(theta1, b1, theta2, b2, p):
    return root(lambda x: special.softmax([theta1 * x + b1, theta2 * x + b2])[1] - p)


def least_penalty(theta):
    return minimum(lambda shift: np.sum((np.array(theta) + shift) ** 2) / 2).fun


def matching_c(m, strength):
    y = np.arange(m) % 2
    x = np.random.default_rng(0).normal(size=m) + y

    def mean_form(p):
        log_p = special.log_softmax(np.outer(x, p[:2]) + p[2:], axis=1)
        return -log_p[np.arange(m), y].mean() + strength / 2 * p[:2] @ p[:2]

    p = optimize.minimize(mean_form, np.zeros(4), jac="3-point", tol=1e-10).x
    w, b = p[1] - p[0], p[3] - p[2]
    C = -w / ((special.expit(w * x + b) - y) @ x)  # At this C, logistic regression is at rest.
    ours = SoftmaxRegression(C / 2).fit(x[:, None], y).predict_proba([[1]])
    assert ours[0, 1] == pytest.approx(special.expit(w + b), abs=1e-4)
    return C


def soft_margin(x1, x2, x3, x4, w, b, C):
    return w**2 / 2 + C * 4 * metrics.hinge_loss([1, 1, -1, -1], w * np.array([x1, x2, x3, x4]) + b)


def way_to_the_edge(w, b, x):
    no_slack = {"type": "ineq", "fun": lambda move: -(np.dot(w, x + move) + b) - 1}
    return optimize.minimize(lambda v: v @ v, [0, 0], constraints=no_slack, tol=1e-12).fun ** 0.5


def lower_bound(C, x1, x2, x3, alpha1, alpha2):
    X, y = np.array([x1, x2, x3]), np.array([1, 1, -1])
    alpha = np.array([alpha1, alpha2, root(lambda a: y @ [alpha1, alpha2, a])])
    assert alpha.max() <= C
    bound = optimize.minimize(lambda w: w @ w / 2 + alpha @ (1 - y * (X @ w)), [0, 0]).fun
    svm = SVM(C).fit(X, y)
    slack = np.maximum(0, 1 - y * svm.decision_function(X))
    assert bound <= np.sum(svm.coef_**2) / 2 + C * slack.sum() + 1e-6
    return bound


def kernel_score(gamma, b, alpha, x1, x2, x):
    return rbf_kernel([x], [x1, x2], gamma=gamma)[0] @ [alpha, -alpha] + b


def weighted_objective(rare, common, C, length, rare_slack, common_slack):
    y = np.repeat([1, -1], [rare, common])
    slack = np.where(y > 0, rare_slack / rare, common_slack / common)
    return length**2 / 2 + C * compute_sample_weight("balanced", y) @ slack


def last_multiplier(C_rare, C_common, full_rare, full_common, free):
    """Builds an SVM like the one described, and reads the multiplier off LIBSVM's fit."""
    y = np.array([1] * full_rare + [-1] * full_common + [1, -1])

    def multipliers(length):
        # Rows at right angles. The short ones cannot reach their edge, and so have slack.
        gram = np.diag([1e-3] * (len(y) - 2) + [length, length])
        model = SVC(kernel="precomputed", class_weight={1: C_rare, -1: C_common}, tol=1e-9)
        model.fit(gram, y)
        alpha = np.zeros(len(y))
        alpha[model.support_] = abs(model.dual_coef_[0])
        return alpha

    # The totals fix the gap between the last two multipliers, whatever those rows' length.
    for length in np.geomspace(0.2, 20, 200):
        alpha = multipliers(length)
        if 0 < alpha[-1] < C_common and 0 < alpha[-2] < C_rare:
            assert np.allclose(alpha[:-2], np.where(y > 0, C_rare, C_common)[:-2])
            answer = alpha[-1] - alpha[-2] + free
            assert 0 < answer < C_common and 0 < free < C_rare
            return answer


def weighted_boundary(rare, common, d, C_rare, C_common):
    def pull(x):
        return stats.norm.pdf([x - d / 2, x + d / 2]) @ [rare * C_rare, -common * C_common]

    return root(pull, -8, 8)


def highest_flat_price(common, rare, C_common):
    """The least that the common rows can be made to pay, per unit that the rare mean is lifted."""
    kinks = [x for x in common if x < np.mean(rare)]
    limit = min(
        C_common * np.maximum(0, np.subtract(common, x)).sum() / np.subtract(rare, x).sum()
        for x in kinks
    )
    X, y = np.array(common + rare)[:, None], [-1] * len(common) + [1] * len(rare)
    below, above = (SVM(class_weight={-1: C_common, 1: limit * f}).fit(X, y) for f in (0.99, 1.01))
    assert abs(below.coef_.item()) < 1e-6 < abs(above.coef_.item())
    return limit


@each_question
def test_the_answer_follows_from_the_printed_numbers(recipe):
    solve = globals()[recipe.__name__]
    for question in drawn(recipe)[:SEEDS_SOLVED]:
        given = {name: literal_eval(text) for name, text in question.given.items()}
        assert question.right == pytest.approx(solve(**given), abs=2e-4), given


@each_question
def test_no_rounding_can_turn_one_answer_into_another(recipe):
    for question in drawn(recipe):
        answers = [question.right, *(value for value, _ in question.mistakes)]
        assert len(answers) >= 3 and np.isfinite(answers).all()
        assert min(abs(a - b) for a, b in combinations(answers, 2)) > 2 * TOLERANCE
        assert abs(question.right) > 10 * TOLERANCE


@each_question
def test_the_printed_numbers_are_exact_and_the_working_ends_on_the_answer(recipe):
    for question in drawn(recipe):
        for name, text in question.given.items():
            assert np.allclose(literal_eval(text), question.numbers[name], rtol=0, atol=1e-9)
        assert written(question.right) in question.working
        assert not re.search(r"@|[-+] \{?-|check|hint|solution", question.text)


@each_question
def test_another_seed_seldom_has_the_same_answer(recipe):
    answers = np.array([question.right for question in drawn(recipe)])
    alike = abs(answers[:, None] - answers) <= TOLERANCE
    assert (alike.sum() - SEEDS) / (SEEDS * (SEEDS - 1)) < 0.1
    assert Counter(question.text for question in drawn(recipe)).most_common(1)[0][1] <= 5


def test_a_seed_gives_a_question_the_same_numbers_whatever_else_is_asked():
    alone, among_others = items([2], "blue tram"), items([2, 1, 2], "blue tram")[4:]
    assert [item.question.text for item in alone] == [item.question.text for item in among_others]


@pytest.mark.parametrize("lesson", range(1, 7))
def test_a_lesson_has_four_questions(lesson):
    quiz = items([lesson], "0")
    assert len({item.id for item in quiz}) >= 4
