"""Lesson 10's pictures and tables: a network's guesses, its training, its writing and its tail."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from helpers import language, metrics, plots
from helpers.arrays import Array
from helpers.language import ALPHABET, Network, encode
from helpers.solvers.log_loss import softmax

OneHot = Callable[[Any], Array]
Forward = Callable[[Network, Array], tuple[Array, Array]]  # gives the activations and the logits
Write = Callable[..., str]  # of a network, a prompt, a length and perhaps a temperature
Scores = dict[str, dict[str, float]]  # by model, and then by measure

_SHOWN = np.array(list(ALPHABET.replace(" ", "_")))
_RARE = 6  # letters


def draw_guesses(network: Network) -> None:
    axes = plots.figure(3, size=(8.4, 2.7), sharey=True)
    tops = []
    for ax, typed in zip(axes, ["eliz", " the", "she "]):
        guess = softmax(language.logits(network, encode(typed)[None])[0])
        likeliest = np.argsort(-guess)[:7]
        ax.bar(_SHOWN[likeliest], guess[likeliest], color=plots.PURPLE)
        ax.set(title=f"after {typed.replace(' ', '_')}", ylim=(0, 1), ylabel="probability")
        ax.set(xlabel="next letter (_ is the space)")
        ax.label_outer()
        tops.append(guess.max())
    assert tops[0] > 0.85 and tops[2] < 0.3, (
        "it is nearly sure after eliz, and unsure of a new word"
    )
    plots.show(
        "Three bar charts of the next letter's probability. After eliz, a has nearly all of it. "
        "After the, the space leads y, r and m. After she and a space, many letters share it.",
        title="Sometimes the next letter is nearly certain, and sometimes it is wide open",
    )


def print_examples(one_hot: OneHot, contexts: Array, y: Array) -> None:
    k = len(ALPHABET)
    for i in range(46, 51):
        ones = np.flatnonzero(one_hot(contexts[i : i + 1]))
        positions = ", ".join(f"{one - one % k} + {one % k:>2}" for one in ones)
        print(f"{_spelt(contexts[i])} -> {_SHOWN[y[i]]}    x has its ones at {positions}")
    print(f"{len(y):,} training examples")


def _spelt(letters: Array) -> str:
    return "".join(_SHOWN[letters])


def print_baselines(Z_prior: Array, Z_linear: Array, y: Array) -> Scores:
    """Returns the scores too, which the network's are later set beside."""
    baselines = {"letter frequencies": _scores(Z_prior, y), "softmax alone": _scores(Z_linear, y)}
    plots.print_table(baselines, 2)
    assert 1 < np.ptp([row["bits"] for row in baselines.values()]) < 1.2, "the perplexity halves"
    return baselines


def _scores(Z: Array, y: Array) -> dict[str, float]:
    shifted = Z - Z.max(axis=1, keepdims=True)
    losses = np.log(np.exp(shifted).sum(axis=1)) - shifted[np.arange(len(Z)), y]
    bits = losses.mean() / np.log(2)
    return {"bits": bits, "perplexity": 2**bits, "accuracy": np.mean(Z.argmax(axis=1) == y)}


def draw_network() -> None:
    ax = plots.figure(size=(8, 3.5))
    layers: dict[str, list[float]] = {
        "context $X$\n108 features": [0, 1, 2, 3],
        "hidden layer $U$, $A$\n128 units": [-0.5, 0.5, 1.5, 2.5, 3.5],
        "logits $Z$\n27 letters": [0.5, 1.5, 2.5],
        "probabilities $P$\n27 letters": [0.5, 1.5, 2.5],
    }
    heights = list(layers.values())
    for place, name in enumerate(layers):
        ax.plot([place] * len(heights[place]), heights[place], "o", ms=15, mfc="white", c=plots.INK)
        ax.text(place, -1.1, name, ha="center", va="top")
    for place in [0, 1]:
        for start in heights[place]:
            for end in heights[place + 1]:
                ax.plot([place, place + 1], [start, end], "-", c=plots.GREY, lw=0.6, zorder=0)
    ax.hlines(heights[2], 2, 3, plots.GREY, lw=0.6, zorder=0)
    ax.fill([2.3, 2.7, 2.7, 2.3], [0.1, 0.1, 2.9, 2.9], color="0.9")
    ax.text(2.5, 1.5, "softmax", ha="center", va="center")
    ax.text(0.5, -0.7, r"$W$, $\mathbf{c}$", ha="center")
    ax.text(1.5, -0.7, r"$\Theta$, $\mathbf{b}$", ha="center")
    for place, name in [(1, "errors $D$"), (2, "errors $E$"), (3, "the loss")]:
        ax.text(place, 4.4, name, ha="center", va="center", c=plots.PURPLE)
    for place in [1, 2]:
        arrow = {"arrowstyle": "->", "color": plots.PURPLE, "lw": 1.5}
        ax.annotate("", (place + 0.25, 4.4), (place + 0.75, 4.4), arrowprops=arrow)
    ax.set(xlim=(-0.35, 3.35), ylim=(-2.1, 4.8))
    ax.axis("off")
    plots.show(
        "The context feeds a hidden layer, which feeds the logits and then softmax. Above them, "
        "arrows lead back from the loss to the errors E at the logits and the errors D at the "
        "hidden layer.",
        title="Predictions flow to the right, and errors flow back to the left",
    )


def check_training(passes_check: Callable[[int], bool], after_20_steps: Network) -> None:
    assert all(map(passes_check, range(4))), "backpropagation passes the gradient check"
    theirs = language.train_network(20)
    assert all(map(np.allclose, after_20_steps, theirs)), (
        "the course's training is the same as ours"
    )


def draw_losses(linear_losses: Sequence[float], network_losses: Sequence[float]) -> None:
    ax = plots.figure(size=(6.6, 3.3))
    ends = []
    for name, losses, style, colour in [
        ("softmax alone", linear_losses, "--", plots.INK),
        ("with a hidden layer", network_losses, "-", plots.PURPLE),
    ]:
        means = np.reshape(losses, (-1, 20)).mean(axis=1) / np.log(2)
        ax.plot(np.arange(10, len(losses), 20), means, style, color=colour, label=name)
        ends.append(means[-5:].mean())
    assert ends[1] < ends[0] - 0.4, "the network ends well below softmax alone"
    ax.set(xlabel="step", ylabel="training loss (bits a letter)")
    plots.legend()
    plots.show(
        "Two falling curves of loss against step. Softmax alone flattens near 3 bits, and the "
        "network passes 2.5 and is still falling.",
        title="Softmax alone levels off, and the network keeps learning",
    )


def print_scores(baselines: Scores, Z: Array, y: Array) -> None:
    scores = _scores(Z, y)
    plots.print_table(baselines | {"with a hidden layer": scores}, 2)
    assert scores["accuracy"] > 0.5, "its first guess is usually right"
    saved = baselines["softmax alone"]["bits"] - scores["bits"]
    assert 0.8 < saved < 1.2, "it saves about a bit, which halves the perplexity"


def print_t_or_s(
    linear: Sequence[Array], network: Network, forward: Forward, one_hot: OneHot
) -> None:
    four = [" tha", " thi", "d wa", "d wi"]
    X = one_hot([encode(typed) for typed in four])
    Theta, b = linear
    logits = {"softmax alone": X @ Theta.T + b, "with a hidden layer": forward(network, X)[1]}
    picks = {
        name: ["ts"[j] for j in Z[:, encode("ts")].argmax(axis=1)] for name, Z in logits.items()
    }
    print()
    headings = [typed.replace(" ", "_") for typed in four]
    plots.print_table({f"t or s? {name}": dict(zip(headings, row)) for name, row in picks.items()})
    assert picks["with a hidden layer"] == list("tsst"), "the network gets all four right"
    assert picks["softmax alone"] != list("tsst"), "softmax alone cannot"


def print_units(network: Network, forward: Forward, one_hot: OneHot, contexts: Array) -> None:
    """The five units that vary most, each with the common contexts that excite it most."""
    codes = contexts @ len(ALPHABET) ** np.arange(4)  # one number for each different context
    _, firsts, counts = np.unique(codes, return_index=True, return_counts=True)
    familiar = contexts[firsts[counts >= 10]]
    activations, _ = forward(network, one_hot(familiar))
    for unit in np.argsort(-activations.std(axis=0))[:5]:
        favourites = familiar[np.argsort(-activations[:, unit])[:8]]
        print(f"unit {unit:>3}: ", "  ".join(map(_spelt, favourites)))
    endings = {_spelt(letters[2:]) for letters in favourites}
    assert endings == {"_t", "_w"}, "the last unit likes words that begin with t or w"


def print_writing(write: Write, by_steps: Mapping[int, Network]) -> None:
    for steps, network in by_steps.items():
        line = write(network, "elizabeth ", 66)
        print(f"{steps:>4} steps: {line}")
        assert line == language.write(network, "elizabeth ", 66), "the course's writer is ours"


def print_temperatures(write: Write, network: Network, Z: Array, y: Array) -> None:
    table: dict[str, dict[str, Any]] = {}
    for T in [0.1, 0.5, 1, 2]:
        words = write(network, "elizabeth ", 1000, T).split()[1:-1]
        table[f"T = {T}"] = {
            "share of real words": np.mean([word in language.novel_words() for word in words]),
            "different words": len(set(words)),
            "held-out bits": _scores(Z / T, y)["bits"],
        }
    plots.print_table(table, 2)
    real, different, bits = np.transpose([list(row.values()) for row in table.values()])
    assert min(real[:2]) > real[2] > real[3], "cool text has more real words"
    assert different[0] < different[2] / 2, "cold text repeats itself"
    assert bits.argmin() == 2, "of these, T = 1 predicts best"


def print_coverage(sets: Array, covered: Array, Z: Array, y: Array, prior: Array) -> None:
    rare_covered = covered[_is_rare(y, prior)]
    print(f"A set holds {sets.sum(axis=1).mean():.1f} letters on average.")
    for name, hits in {"all letters": covered, "the six rarest": rare_covered}.items():
        print(f"{name}: {hits.sum():,} of {len(hits):,} covered ({hits.mean():.0%})")
    their_sets = language.top_p(softmax(Z[:1000]), 0.9)
    assert (sets[:1000] == their_sets).all(), "the course's sets agree"
    assert covered.mean() > 0.9 > 0.8 > rare_covered.mean(), "the rare letters are covered less"


def _is_rare(y: Array, prior: Array) -> Array:
    return np.isin(y, np.argsort(-prior)[-_RARE:])


def draw_coverage(covered: Array, y: Array, prior: Array) -> None:
    coverage = np.bincount(y, covered) / np.bincount(y)
    assert coverage[encode("qj")].max() < 0.4, "q and j are usually missing"
    assert coverage[encode("z")] > 0.7, "z is usually there"
    assert prior[encode("z")] < 2 * prior[encode("qj")].min(), "z is about as rare as they are"

    common, rare = np.split(np.argsort(-prior), [-_RARE])
    above, below = plots.figure(rows=2, size=(7.6, 4.2), sharex=True, height_ratios=[2, 3])
    for ax, values in [(above, prior), (below, coverage)]:
        ax.bar(_SHOWN[common], values[common], color=plots.colour(0), label="common letters")
        ax.bar(_SHOWN[rare], values[rare], color=plots.colour(1), label="the six rarest")
    below.axhline(0.9, color=plots.INK, ls=":", label="top-p = 0.9")
    above.set(ylabel="share of the text\n(log scale)", yscale="log", ylim=(0.0005, 0.3))
    above.set_yticks([0.001, 0.01, 0.1], ["0.1%", "1%", "10%"])
    above.minorticks_off()
    below.set(ylabel="coverage", xlabel="true letter (_ is the space)", ylim=(0, 1))
    plots.legend()
    plots.show(
        "Above, the letters' shares fall away in a long tail. Below, coverage is over 0.9 for the "
        "commonest letters, lower for the rare ones, and very low for j and q.",
        title="The set holds the true letter nine times in ten, but seldom a j or a q",
    )


def print_adjustment(
    wait_for_letter: Callable[[Array], Array], Z: Array, Z_adjusted: Array, y: Array, prior: Array
) -> None:
    table = {}
    for name, logits in {"plain": Z, "adjusted": Z_adjusted}.items():
        wait = wait_for_letter(logits)
        table[name] = {
            "accuracy": np.mean(wait == 1),
            "balanced accuracy": metrics.balanced_accuracy(y, logits.argmax(axis=1)),
            "wait, rare letters": wait[_is_rare(y, prior)].mean(),
            "wait, all letters": wait.mean(),
        }
    plots.print_table(table, 2)
    plain, adjusted = table.values()
    gain = {name: adjusted[name] - plain[name] for name in plain}
    assert gain["balanced accuracy"] > 0.04 and gain["accuracy"] < 0, "lesson 8's trade holds"
    assert 0.4 < -gain["wait, rare letters"] / plain["wait, rare letters"] < 0.6, "it halves"
    assert gain["wait, all letters"] > 0.5, "the mean wait grows"


def draw_waits(
    wait_for_letter: Callable[[Array], Array], Z_prior: Array, Z_linear: Array, Z: Array, y: Array
) -> None:
    waits = {
        "alphabetical, space first": y + 1,
        "commonest first": wait_for_letter(Z_prior),
        "softmax alone": wait_for_letter(Z_linear),
        "with a hidden layer": wait_for_letter(Z),
    }
    last = slice(-len("had been the means of uniting them "), -1)
    places = np.arange(len(y[last]))
    ax = plots.figure(size=(8.4, 3.2))
    for name, shift, colour in [
        ("alphabetical, space first", -0.2, "0.75"),
        ("with a hidden layer", 0.2, plots.PURPLE),
    ]:
        seconds = waits[name][last]
        ax.bar(places + shift, seconds, 0.4, color=colour, label=f"{name}: {seconds.sum()} s")
    ax.set_xticks(places, _SHOWN[y[last]])
    ax.set(xlabel="the letter that she wants", ylabel="wait (seconds)")
    ax.set(xlim=(-0.8, len(places) - 0.2))
    plots.legend()
    plots.show(
        "Two bars for each letter of 'had been the means of uniting them'. The network's are "
        "mostly far shorter than the alphabet's, and its longest are in the word uniting.",
        title="The network offers most letters almost at once",
    )
    longest = waits["with a hidden layer"][last].argmax()
    assert longest == len("had been the means of "), "the longest wait is for uniting's u"

    minutes = {name: 160 * wait.mean() / 60 for name, wait in waits.items()}
    rows = {name: {"minutes for 160 letters": time} for name, time in minutes.items()}
    plots.print_table(rows, 0)
    assert 25 < minutes["alphabetical, space first"] < 30, "the alphabet takes nearly half an hour"
    assert round(minutes["with a hidden layer"]) == 8, "the network takes eight minutes"
