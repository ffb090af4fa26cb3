"""Lesson 8's pictures and printed results, and what its second sitting takes from the first.

`runs` holds a table of test logits for each split, and `sets` a pair (X, y) for each.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from string import ascii_uppercase as ALPHABET
from typing import Any

import numpy as np

from helpers import SoftmaxRegression, datasets, metrics, plots, splits
from helpers.arrays import Array
from helpers.sliders.lesson8 import SENTENCE, draw_readings, reading
from helpers.sliders.letters import COMMONEST_FIRST, ENGLISH, HEAD, TAIL, TESTED, TRAINING_COUNTS

Runs = Iterable[Array]
Sets = Sequence[tuple[Array, Array]]
Report = Callable[[Runs], dict[str, float]]
Adjust = Callable[..., Array]
Classifier = Callable[[Array], Array]  # from images to logits

COUNTS = TRAINING_COUNTS
_Y_TEST = np.arange(26).repeat(TESTED)
_DRAWERS = abs(np.arange(26)[:, None] - np.arange(26))
_LOOKS = {
    "linear": {"color": plots.GREY, "marker": "s", "ls": ":", "ms": 4},
    "products": {"color": plots.INK, "marker": "o", "ls": "--", "ms": 4},
    "QDA": {"color": plots.PURPLE, "marker": "D", "ls": "-", "ms": 4},
}


def _names(letters: Array) -> list[str]:
    return [ALPHABET[j] for j in letters]


def _values(table: Mapping[str, Mapping[str, float]]) -> Array:
    return np.array([[*row.values()] for row in table.values()])


def _zs_found(runs: Runs, y_test: Array) -> float:
    return np.mean([np.sum(Z[y_test == 25].argmax(axis=1) == 25) for Z in runs])


def _mean_recalls(runs: Runs) -> Array:
    return np.mean([metrics.recalls(_Y_TEST, Z.argmax(axis=1)) for Z in runs], axis=0)


def draw_counts(counts: Array, english: Array, order: Array, head: Array, tail: Array) -> None:
    ax = plots.figure(size=(8.4, 3))
    for name, group, colour in [
        ("head", head, plots.colour(0)),
        ("middle", order[len(head) : -len(tail)], plots.GREY),
        ("tail", tail, plots.colour(1)),
    ]:
        label = f"{name}: {english[group].sum():.1%} of English"
        bars = ax.bar(_names(group), counts[group], color=colour, label=label)
        ax.bar_label(bars, fontsize=8)
    ax.set(ylabel="training images", xlim=(-0.7, 25.7), ylim=(0, 490))
    plots.legend()
    plots.show(
        "Bars for the 26 letters, falling from 450 images of E to 3 each of Q and Z.",
        title=f"Of {counts.sum():,} letters of English, three are Z",
    )


def draw_sentence(runs: Sequence[Array], test: Sets) -> None:
    readings = {f"split {i + 1}": reading(runs[i].argmax(axis=1)) for i in range(3)}
    draw_readings(plots.figure(size=(8.4, 1.6)), SENTENCE, readings)
    plots.show(
        "The sentence 'The queen was amazed to hear six jazz trios in the vast park', and three "
        "readings of it. Most of its rare letters are misread.",
        title="The boxed letters are misread",
    )
    assert all(np.array_equal(y, _Y_TEST) for _, y in test), "every split has the same test labels"
    assert not any("Z" in text for text in readings.values()), "no Z survives"


def print_scores(runs: Runs, y_test: Array, report: Report) -> None:
    plain = report(runs)
    plots.print_table({"softmax": plain}, 2)
    tail, zs = 900 * plain["tail recall"], _zs_found(runs, y_test)
    print(f"\nFound: {tail:.0f} of the 900 tail images, {zs:.0f} of the 150 Zs.")
    assert plain["accuracy on English"] > 0.75, "over three quarters of English is read correctly"
    assert 0.2 < plain["tail recall"] < 0.3, "about a quarter of the tail is found"


def draw_confusion(shares: Array, order: Array) -> None:
    by_rank = shares[order][:, order]
    ax = plots.figure(size=(7.4, 6.4))
    image = ax.imshow(100 * by_rank, cmap="Purples", norm="symlog", vmin=0, vmax=100)
    for (row, column), share in np.ndenumerate(by_rank):
        if share >= 0.1 or row == column:
            ink = "white" if share >= 0.1 else plots.INK
            ax.text(column, row, f"{100 * share:.0f}", ha="center", va="center", c=ink, size=9.5)
    for edge in [8.5, 19.5]:
        ax.axhline(edge, color=plots.INK, lw=0.6)
        ax.axvline(edge, color=plots.INK, lw=0.6)
    # The letters fill their rows, so that they can be read on a slide.
    ax.set_xticks(range(26), _names(order), size=15)
    ax.set_yticks(range(26), _names(order), size=15, ha="center")
    ax.tick_params(axis="x", length=0)
    ax.tick_params(axis="y", length=0, pad=11)
    ax.set_xlabel("read as (commonest first)", size=16)
    ax.set_ylabel("true letter (commonest first)", size=16)
    ax.spines[:].set_visible(True)
    key = ax.figure.colorbar(image, shrink=0.7)
    key.set_label("% of the true letter's images", size=16)
    key.set_ticks([0, 1, 3, 10, 30, 100], labels=[0, 1, 3, 10, 30, 100], size=15)
    plots.show(
        "A 26 by 26 grid. Its diagonal fades towards the rare letters. Their rows have dark cells "
        "in the columns of common letters, and their own columns are almost empty.",
        title="Rare letters are read as common ones, and seldom the other way round",
    )
    as_commoner, as_rarer = np.tril(by_rank, -1).sum(), np.triu(by_rank, 1).sum()
    assert as_commoner > 4 * as_rarer, "mistakes name commoner letters"
    for mistake in ["ZE", "ZS", "QO"]:
        i, j = map(ALPHABET.index, mistake)
        assert shares[i, j] > 0.25 and shares[j, i] < 0.01, "these mistakes run one way only"


def print_mistakes(plain: Sequence[Array], control: Sequence[Array], y_test: Array) -> None:
    mistakes = {}
    for name, runs in {"English counts": plain, "even counts": control}.items():
        mean = np.mean([metrics.confusion_matrix(y_test, Z.argmax(axis=1)) for Z in runs], axis=0)
        mistakes[name] = {
            f"{true} read as {said}": mean[ALPHABET.index(true), ALPHABET.index(said)]
            for true, said in [("Q", "O"), ("Z", "E"), ("Z", "S"), ("S", "Z")]
        }
    print("Of 150 test images:")
    plots.print_table(mistakes, 0)
    uneven, equal = _values(mistakes)
    assert np.all(equal[:3] < uneven[:3] / 3), "with even counts, most of these mistakes go"
    assert uneven[3] < 0.5 and min(equal[2:]) > 10, "Z and S are then confused both ways"


def print_precision(precision: float, recall: float) -> None:
    plots.print_table({"softmax": {"tail precision": precision, "tail recall": recall}}, 2)
    assert precision > 0.6, "a rare answer is usually right"


def check_two_classes(adjust: Adjust) -> None:
    X_old, X_new, y_old, _ = splits.train_test(*datasets.two_blobs(2000, 40, d=2))
    P = SoftmaxRegression().fit(X_old, y_old).predict_proba(X_new)
    by_logits = adjust(np.log(P), 1, np.bincount(y_old)).argmax(axis=1)
    assert np.array_equal(by_logits, P[:, 1] > y_old.mean()), "the two rules agree"
    print("With two classes, τ = 1 is the same as moving the threshold to the rare class's prior.")


def print_adjusted_scores(
    runs: Runs, adjust: Adjust, report: Report, tail_precision: Callable[[Runs], float]
) -> None:
    table = {}
    for tau in [0, 0.5, 1, 2]:
        adjusted = [adjust(Z, tau) for Z in runs]
        table[f"τ = {tau}"] = report(adjusted) | {"tail precision": tail_precision(adjusted)}
    plots.print_table(table, 2)
    none, half, full, double = table.values()
    assert full["BA"] > half["BA"] > none["BA"] > double["BA"], "tau = 1 has the best BA"
    assert full["tail recall"] > 2 * none["tail recall"], "tau = 1 doubles the tail's recall"
    assert full["tail precision"] < 0.2, "over four rare answers in five are then wrong"
    assert half["accuracy on English"] > none["accuracy on English"] - 0.01, "0.5 is almost free"
    assert half["BA"] - none["BA"] > (full["BA"] - none["BA"]) / 2, "0.5 buys most of the gain"


def print_remedies(
    unweighted: Mapping[float, Runs],
    weighted: Mapping[float, Runs],
    undersampled: Mapping[float, Runs],
    small: Sets,
    adjust: Adjust,
    report: Report,
) -> None:
    """The first three have the runs at each C. `small` has the undersampled training sets."""
    remedies: dict[str, Mapping[float, Runs]] = {
        "no remedy": unweighted,
        "adjustment, τ = 1": {C: adjust(np.array(runs), 1) for C, runs in unweighted.items()},
        "class weights": weighted,
        "undersampling": undersampled,
    }
    table = {
        name: {f"BA at C = {C}": report(runs)["BA"] for C, runs in by_C.items()}
        for name, by_C in remedies.items()
    }
    plots.print_table(table, 2)
    nothing, adjustment, weights, fewer = _values(table)
    assert len(small[0][1]) == 78 and np.all(fewer < nothing - 0.15), "undersampling collapses"
    assert weights[0] > adjustment[0] + 0.01, "at C = 1, class weights lead"
    assert abs(weights[1] - adjustment[1]) < 0.01, "at C = 10, the two tie"


# The second sitting imports the next three, so that it runs without the cells that write them.


def split(seed: int, counts: Array | int = COUNTS) -> list[tuple[Array, Array]]:
    """Standardised training, validation and test pairs (X, y), with no image in two of them."""
    test, train, validation = datasets.deal_letters(TESTED, counts, 50, seed=seed)
    X_train, _ = train
    return [(splits.standardise(X_train, X), y) for X, y in (train, validation, test)]


def report(runs: Runs) -> dict[str, float]:
    recalls = _mean_recalls(runs)
    return {
        "accuracy on English": float(recalls @ ENGLISH),
        "BA": recalls.mean(),
        "head recall": recalls[HEAD].mean(),
        "tail recall": recalls[TAIL].mean(),
    }


def adjust(Z: Array, tau: float, counts: Array = COUNTS) -> Array:
    return Z - tau * np.log(counts / counts.sum())


def print_filing(tables: Sequence[Array], cheapest: Callable[[Array, Array], Array]) -> None:
    """`tables` has each split's probabilities for its test images."""
    cards = 100 * ENGLISH[_Y_TEST] / TESTED
    filing = {}
    for rule, answers in {
        "likeliest letter": np.array([P.argmax(axis=1) for P in tables]),
        "cheapest letter": np.array([cheapest(P, _DRAWERS) for P in tables]),
    }.items():
        filing[rule] = {
            "cards misfiled, of 100": np.mean((answers != _Y_TEST) @ cards),
            "drawers searched": np.mean(_DRAWERS[_Y_TEST, answers] @ cards),
        }
    plots.print_table(filing, 0)
    likeliest, cheap = _values(filing)
    assert cheap[0] > likeliest[0] and cheap[1] < likeliest[1], "more mistakes, and less searching"


def check_costs(
    P: Array, counts: Array, cheapest: Callable[[Array, Array], Array], adjust: Adjust
) -> None:
    card = np.zeros((1, 26))
    card[0, [2, 6, 14]] = 0.40, 0.25, 0.35
    assert ALPHABET[cheapest(card, _DRAWERS)[0]] == "G", "G is the cheapest of all 26 drawers"
    is_wrong = 1 - np.eye(26)
    by_rarity = is_wrong / (counts / counts.sum())[:, None]
    assert np.all(cheapest(P, is_wrong) == P.argmax(axis=1)), "equal costs pick the likeliest"
    assert np.all(cheapest(P, by_rarity) == adjust(np.log(P), 1).argmax(axis=1)), "it is tau = 1"
    print(f"Both special cases hold on all {len(P):,} test images of the first split.")


def draw_shrinkage() -> None:
    rng, tilt = np.random.default_rng(0), np.array([[1.0, 0.5], [0.0, 0.6]])
    common = rng.normal(size=(150, 2)) @ tilt + [-2, 0.6]
    unseen = rng.normal(size=(40, 2)) @ tilt + [2, -0.2]
    three = np.array([[1.5, 0.1], [2.2, -0.1], [2.5, -0.6]])
    pooled = (150 * np.cov(common.T, bias=True) + 3 * np.cov(three.T, bias=True)) / 153
    angles = np.linspace(0, 2 * np.pi, 100)
    circle = 2.5 * np.column_stack([np.cos(angles), np.sin(angles)])
    hollow: dict[str, Any] = {"mfc": "none", "mec": plots.colour(1), "mew": 0.6, "alpha": 0.6}
    covers = []
    for ax, borrowed in zip(plots.figure(2, size=(8.4, 3.5), sharex=True, sharey=True), [0, 5]):
        plots.points(ax, common, [0] * 150, ["common"], ms=4)
        plots.points(ax, three, [1] * 3, {1: "rare"}, ms=9, mec=plots.INK, mew=0.8)
        plots.points(ax, unseen, [1] * 40, {1: "rare, not in the training set"}, **hollow)
        for j, own in enumerate([common, three]):
            oval = (len(own) * np.cov(own.T, bias=True) + borrowed * pooled) / (len(own) + borrowed)
            edge = own.mean(axis=0) + circle @ np.linalg.cholesky(oval).T
            ax.plot(*edge.T, color=plots.colour(j), ls="-")
        away = unseen - three.mean(axis=0)
        covers.append(np.mean(np.sum(away @ np.linalg.inv(oval) * away, axis=1) < 2.5**2))
        ax.set(aspect=1, xlabel="$x_1$", ylabel="$x_2$")
        ax.set_title("with five borrowed points" if borrowed else "each class's own shape")
        ax.label_outer()
    plots.legend()
    plots.show(
        "On the left, the rare class's oval is a sliver round its three points, and misses most of "
        "its unseen points. On the right it has borrowed the common class's shape, and holds most "
        "of them.",
        title="A rare class can borrow its shape from the others",
    )
    assert covers[0] < 0.25, "the sliver misses most of the class"
    assert covers[1] > 0.7, "the borrowed oval holds most of the class"


def fit_models(
    train: Sets,
    linear: Sequence[SoftmaxRegression],
    fit_products: Callable[..., Classifier],
    fit_qda: Callable[..., Classifier],
) -> dict[str, list[Classifier]]:
    """Each kind of model, fitted to each split."""
    return {
        "linear": [model.decision_function for model in linear],
        "products": [fit_products(X, y) for X, y in train],
        "QDA": [fit_qda(X, y) for X, y in train],
        "QDA, borrowing 0.1": [fit_qda(X, y, borrowed=0.1) for X, y in train],
    }


def logits_on(sets: Sets, fitted: Mapping[str, Sequence[Classifier]]) -> dict[str, Array]:
    return {name: np.array([f(X) for f, (X, _) in zip(fs, sets)]) for name, fs in fitted.items()}


def draw_recalls(tested: Mapping[str, Array], report: Report) -> None:
    ax = plots.figure(size=(8.4, 3.5))
    for name, look in _LOOKS.items():
        recalls = _mean_recalls(tested[name])
        ax.plot(_names(COMMONEST_FIRST), recalls[COMMONEST_FIRST], lw=1.2, label=name, **look)
    for name, left, right, j in [("head", -0.5, 8.5, 0), ("tail", 19.5, 25.5, 1)]:
        ax.axvspan(left, right, color=plots.colour(j), alpha=0.1, lw=0)
        ax.text((left + right) / 2, 1.03, name, ha="center")
    ax.set(xlabel="letter (commonest first)", ylabel="recall", xlim=(-0.5, 25.5), ylim=(-0.03, 1.1))
    plots.legend()
    plots.show(
        "Three lines of recall over the 26 letters. Products are highest on the head. On X, Q and "
        "Z the linear model and the products are near zero, and QDA finds about three in ten.",
        title="Products help the head most, and QDA helps the tail most",
    )
    scores = {name: report(runs) for name, runs in tested.items()}
    plots.print_table(scores, 2)
    head = [row["head recall"] for row in scores.values()]
    tail = [row["tail recall"] for row in scores.values()]
    assert 1 - head[1] < (1 - head[0]) / 3, "products remove over two thirds of the head's mistakes"
    assert 1 - tail[1] > (1 - tail[0]) * 0.8, "and under a fifth of the tail's"
    assert tail[2] > 1.9 * tail[0] and head[0] < head[2] < head[1], "QDA doubles the tail's recall"
    assert tail[3] < tail[0] + 0.03, "without the borrowing, QDA's gain in the tail is gone"


def draw_ba_against_tau(
    tested: Mapping[str, Array], taus: Array, adjust: Adjust, report: Report
) -> None:
    ax = plots.figure(size=(6.6, 3.6))
    curves = {name: [report(adjust(tested[name], tau))["BA"] for tau in taus] for name in _LOOKS}
    peaks = {name: taus[np.argmax(curve)] for name, curve in curves.items()}
    for name, look in _LOOKS.items():
        ax.plot(taus, curves[name], lw=1.2, label=name, **look)
        ax.plot(peaks[name], max(curves[name]), "o", ms=13, mfc="none", color=look["color"])
    ax.axvline(1, color=plots.GREY, lw=0.6, ls="-")
    ax.set(xlabel=r"adjustment $\tau$", ylabel="test BA")
    plots.legend()
    plots.show(
        "Three curves of balanced accuracy. The linear model and the products peak at a tau of 1 "
        "or just below, and then fall steeply. QDA peaks at 1.25, and is much flatter.",
        title=r"Each model has its own best $\tau$ (ringed), and 1 is close to it",
    )
    for name, curve in curves.items():
        at_one = report(adjust(tested[name], 1))["BA"]
        assert at_one > max(curve) - 0.01, "tau = 1 is within a point of the peak"
    assert max(peaks["linear"], peaks["products"]) <= 1 < peaks["QDA"], "only QDA peaks beyond 1"


def print_chosen_taus(
    fitted: Mapping[str, Sequence[Classifier]],
    validation: Sets,
    tested: Mapping[str, Array],
    best_tau: Callable[[Array, Array], float],
    adjust: Adjust,
    report: Report,
) -> None:
    table: dict[str, dict[str, Any]] = {}
    for name in _LOOKS:
        chosen = [best_tau(f(X), y) for f, (X, y) in zip(fitted[name], validation)]
        at_one = report(adjust(tested[name], 1))
        table[name] = {
            "τ chosen": f"{min(chosen):g} to {max(chosen):g}",
            "its BA": report(map(adjust, tested[name], chosen))["BA"],
            "BA at τ = 1": at_one["BA"],
            "tail recall at τ = 1": at_one["tail recall"],
        }
    plots.print_table(table, 2)
    tails = [row["tail recall at τ = 1"] for row in table.values()]
    assert np.ptp(tails) < 0.1, "the tails draw closer"
    assert max(tails) < 2 / 3, "a third is missed"
    assert abs(table["QDA"]["its BA"] - table["products"]["its BA"]) < 0.01, "the two tie in BA"


def draw_plans(plans: Mapping[str, Array], collected: Mapping[str, Runs], report: Report) -> None:
    found = [900 * report(runs)["tail recall"] for runs in collected.values()]
    ax = plots.figure(size=(7.4, 2.6))
    names = [f"{plan} ({counts.sum():,})" for plan, counts in plans.items()]
    bars = ax.barh(names, found, color=[plots.GREY, plots.GREY, plots.PURPLE, plots.GREY])
    ax.bar_label(bars, fmt="%.0f", padding=3)
    ax.invert_yaxis()
    ax.set(xlim=(0, 900), ylabel="plan (labels)")
    ax.set_xlabel(r"tail images found, of 900 (QDA, $\tau = 1$)")
    plots.show(
        "Four bars. More English text leaves the tail where it was. Topping up the four rarest "
        "letters takes it over half of the way to even collection.",
        title="99 more labels can do nothing, or a great deal",
    )
    labels = [counts.sum() for counts in plans.values()]
    assert labels[1] == labels[2] == labels[0] + 99, "each plan adds 99"
    before, more, topped, even = found
    assert abs(more - before) < 10, "more ordinary text does nothing for the tail"
    assert topped - before > max(100, (even - before) / 2), "over half of even's gain"


def draw_ending(
    tested: Mapping[str, Array], topped_up: Sequence[Array], adjust: Adjust, report: Report
) -> None:
    first, last = tested["linear"], np.array(topped_up)
    readings = {"first": reading(first[0].argmax(axis=1)), "last": reading(last[0].argmax(axis=1))}
    draw_readings(plots.figure(size=(8.4, 1.4)), SENTENCE, readings)
    plots.show(
        "The opening sentence, as the first and the last classifier read it. The last has fewer "
        "mistakes, and finds Zs.",
        title="The Zs come back",
    )
    steps = {
        "softmax": first,
        "adjusted": adjust(first, 1),
        "QDA, adjusted": adjust(tested["QDA"], 1),
        "and 99 rare labels": last,
    }
    tally = {
        name: {
            "Zs found, of 150": _zs_found(runs, _Y_TEST),
            "tail found, of 900": 900 * report(runs)["tail recall"],
            "misread, per 100 of English": 100 * (1 - report(runs)["accuracy on English"]),
        }
        for name, runs in steps.items()
    }
    plots.print_table(tally, 0)
    zs, _, misread = _values(tally).T
    assert "Z" in readings["last"] and zs[0] < 5 and zs[-1] > 110, "from almost no Zs to most"
    assert 10 < misread[-1] < misread[0] - 5, "fewer mistakes in English too, but still many"
    _check_english_priors(last)


def _check_english_priors(adjusted: Array) -> None:
    false_alarms, z_recall = [], []
    for runs in [adjusted, adjusted + np.log(ENGLISH)]:  # for even priors, and for English ones
        answers = runs.argmax(axis=2)
        rare = np.isin(answers, TAIL) * ENGLISH[_Y_TEST]
        false_alarms.append(np.sum(rare * (answers != _Y_TEST)) / rare.sum())
        z_recall.append(np.mean(answers[:, _Y_TEST == 25] == 25))
    assert false_alarms[0] > 0.5 > false_alarms[1] + 0.1, "English priors remove many false alarms"
    assert z_recall[1] < z_recall[0] - 0.1, "and lose some Zs"
