"""The course's real data sets, and made-up points. `data/README.md` credits the real ones."""

import csv
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from string import ascii_uppercase

import numpy as np
from numpy.typing import ArrayLike

from helpers.arrays import Array

_PACKAGE = Path(__file__).resolve().parent
_FOLDER = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"
_SPECIES = ("Adelie", "Chinstrap", "Gentoo")
_MEASUREMENTS = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")
_BLOOD_TESTS = ("TSH", "T3", "TT4", "T4U", "FTI")
_GLASS_NAMES = ("float window", "plain window", "car window", "container", "tableware", "headlamp")
_GLASS_TYPES = dict(zip((1, 2, 3, 5, 6, 7), _GLASS_NAMES))  # the data has no row of type 4


def path(name: str) -> Path:
    """Where one of the course's data files is, such as "glass.csv"."""
    return _FOLDER / name


def penguins(
    features: Sequence[str] = ("bill_length_mm", "flipper_length_mm"),
    species: Sequence[str] = _SPECIES,
) -> tuple[Array, Array]:
    """Measurements and species, without the two birds that were never measured."""
    for asked, known in ((features, _MEASUREMENTS), (species, _SPECIES)):
        if not set(asked) <= set(known):
            raise ValueError(f"Give a list of names from {known}, not {asked!r}.")
    rows = csv.DictReader(path("penguins.csv").read_text(encoding="utf-8").splitlines())
    birds = [row for row in rows if row["species"] in species and row["body_mass_g"] != "NA"]
    X = np.array([[float(bird[name]) for name in features] for bird in birds])
    return X, np.array([bird["species"] for bird in birds])


def digits() -> tuple[Array, Array]:
    """8×8 images as rows of 64 values from 0 to 16, and the digit that each shows."""
    return _numbers("digits.csv", range(65))


def glass() -> tuple[Array, Array]:
    """Refractive index and eight oxide contents, and the type of glass by name."""
    X, codes = _numbers("glass.csv", range(1, 11))
    return X, np.array([_GLASS_TYPES[code] for code in codes])


def abalone() -> tuple[Array, Array]:
    """Three lengths and four weights, and the number of rings in the shell (a measure of age)."""
    return _numbers("abalone.csv", range(1, 9))


def thyroid(features: Sequence[str] = ("TSH", "T3")) -> tuple[Array, Array]:
    """The results of these blood tests, and 1 for a hypothyroid patient or 0 for any other.

    A record that the file repeats counts once. A patient who lacks one of the tests is left out.
    """
    if not features or not set(features) <= set(_BLOOD_TESTS):
        raise ValueError(f"Give a list of names from {_BLOOD_TESTS}, not {features!r}.")
    lines = dict.fromkeys(path("thyroid.csv").read_text(encoding="utf-8").splitlines())
    patients = [row for row in csv.DictReader(lines) if all(row[name] for name in features)]
    X = np.array([[float(patient[name]) for name in features] for patient in patients])
    return X, np.array([int(patient["diagnosis"] == "hypothyroid") for patient in patients])


def novel() -> str:
    """*Pride and Prejudice* in small letters, with one space for each run of other characters."""
    text = path("pride_and_prejudice.txt").read_text(encoding="utf-8")
    return re.sub("[^a-z]+", " ", text.lower())


def letters() -> tuple[Array, Array]:
    """16 measurements of a printed capital, each from 0 to 15, and the letter. No row repeats."""
    lines = dict.fromkeys(path("letters.csv").read_text(encoding="utf-8").splitlines()[1:])
    X = np.loadtxt(list(lines), delimiter=",", usecols=range(1, 17))
    return X, np.array([line[0] for line in lines])


def letter_shares() -> dict[str, Array]:
    """For each of six languages, the share of its text that A to Z take up."""
    table = np.genfromtxt(path("letter_shares.csv"), delimiter=",", names=True)
    _, *languages = table.dtype.names or ()
    return {name: table[name] / table[name].sum() for name in languages}


def deal_letters(*counts: ArrayLike, seed: int = 0) -> list[tuple[Array, Array]]:
    """One (X, y) for each count, with no row in two of them. y is 0 for A, up to 25 for Z.

    A count is the rows of every letter, or a list of 26. It never changes the sets before it.
    """
    X, y = _all_letters()
    sizes = np.array([np.broadcast_to(count, 26) for count in counts])
    if sizes.dtype.kind not in "iu" or sizes.min() < 0:
        raise ValueError("Counts must be whole numbers, 0 or more. Try .round().astype(int).")
    rng = np.random.default_rng(seed)
    by_letter = []
    for letter, ends in enumerate(sizes.cumsum(axis=0).T):
        rows = np.flatnonzero(y == letter)
        if ends[-1] > len(rows):
            name = ascii_uppercase[letter]
            raise ValueError(f"There are {len(rows)} rows of {name}, not {ends[-1]}.")
        by_letter.append(np.split(rng.permutation(rows), ends)[:-1])
    sets = [np.concatenate(parts) for parts in zip(*by_letter)]
    return [(X[rows], y[rows]) for rows in sets]


def newsgroups() -> tuple[Array, Array, Array, Array]:
    """Word counts (a row for each post), the words, each post's topic, and its sub-topic."""
    with np.load(path("newsgroups.npz")) as stored:
        return stored["counts"], stored["words"], stored["topic"], stored["subtopic"]


def blobs(
    counts: Sequence[int], centres: ArrayLike, sd: ArrayLike = 1.0, seed: int = 0
) -> tuple[Array, Array]:
    """Round Gaussian clouds labelled 0, 1, 2, ... with one sd, or one for each.

    Each cloud has its own random stream, so changing a count only adds or removes points.
    """
    centres = np.asarray(centres, dtype=float)
    if centres.ndim != 2 or len(centres) != len(counts):
        raise ValueError("Give one centre for each count, such as [(0, 0), (2, 0)] for two.")
    streams = np.random.default_rng(seed).spawn(len(counts))
    sds = np.broadcast_to(sd, len(counts))
    clouds = [
        centre + spread * stream.normal(size=(count, len(centre)))
        for count, centre, spread, stream in zip(counts, centres, sds, streams)
    ]
    return np.vstack(clouds), np.repeat(np.arange(len(counts)), counts)


def two_blobs(common: int, rare: int, d: float, seed: int = 0) -> tuple[Array, Array]:
    """Class 0 around (-d/2, 0) and class 1 around (d/2, 0), so that the midline is x₁ = 0."""
    return blobs([common, rare], [(-d / 2, 0), (d / 2, 0)], seed=seed)


def circles(m: int, noise: float = 0.2, flipped: float = 0.0, seed: int = 0) -> tuple[Array, Array]:
    """Class 0 near radius 1 and class 1 near radius 0.4. A share `flipped` gets the wrong label."""
    rng = np.random.default_rng(seed)
    y = np.arange(m) % 2
    angle = rng.uniform(0, 2 * np.pi, m)
    X = np.where(y, 0.4, 1.0)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    X += noise * rng.normal(size=(m, 2))
    return X, np.where(rng.random(m) < flipped, 1 - y, y)


@cache
def _all_letters() -> tuple[Array, Array]:
    X, names = letters()
    return X, np.unique(names, return_inverse=True)[1]


def _numbers(name: str, columns: range) -> tuple[Array, Array]:
    table = np.loadtxt(path(name), delimiter=",", skiprows=1, usecols=columns)
    return table[:, :-1], table[:, -1].astype(int)
