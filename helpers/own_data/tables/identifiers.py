"""Tell a column that says whose each row is, such as `patient`, from a feature such as `ward`."""

import re
from collections import Counter

import numpy as np

from helpers.arrays import Array
from helpers.own_data.tables.column import DASHES, MISSING, Column, normalise

FEWEST_GROUPS = 5  # one for each fold
MANY_VALUES = 20
NO_IDENTIFIER = MISSING | DASHES | {"none", "unknown"}
CODE = re.compile(r"\D*\d[\w-]*(\.0)?")  # P01, 17 or 17.0, but not 17.5
FRACTION = re.compile(r"-?\d*[.,]\d+")

# The words of a column's name. "patient no" is an identifier, but "patient age" and "ward id" not.
PEOPLE = {
    "patient", "participant", "person", "respondent", "individual", "volunteer", "speaker",
    "writer", "donor", "proband", "paciente", "paziente", "患者", "病人", "受试者",
}  # fmt: skip
INDIVIDUALS = PEOPLE | {  # these can also head a kind, as in subject: maths
    "subject", "subj", "user", "customer", "client", "student", "pupil", "employee", "member",
    "player", "author", "child", "animal", "bird", "mouse", "rat", "cow", "chick", "plant",
    "tree", "specimen", "sample", "case", "device", "account", "name",
}  # fmt: skip
HOMES = {"family", "household"}  # alone, these head a size
IDENTIFIERS = {"id", "identifier", "uuid", "guid", "uid", "pid", "mrn", "ssn", "eid", "usubjid"}
NUMBERINGS = {"no", "nr", "nbr", "num", "number", "code", "key", "ref", "name", "编号"}
FEATURES = {
    "ward", "year", "month", "week", "day", "hour", "date", "time", "season", "age", "sex",
    "postcode", "postal", "zip", "zipcode", "region", "area", "district", "county", "state",
    "city", "town", "country", "department", "type", "category", "class", "status", "level",
    "gender", "race", "grade", "source", "has",
}  # fmt: skip
PLACES = {  # where a table has only a few of these, new rows will come from the same ones
    "store", "shop", "branch", "site", "centre", "center", "hospital", "clinic", "school",
    "station", "location", "room", "group",
}  # fmt: skip
JOINED = re.compile(rf"\b({'|'.join(INDIVIDUALS | HOMES)}|pat|record)(id|{'|'.join(NUMBERINGS)})\b")


def names_an_individual(column: Column) -> bool:
    return bool((INDIVIDUALS | HOMES).intersection(_words(column.name)))


def is_likelier_a_category(column: Column) -> bool:
    """Whether a named identifier has so few values that it may be a category, as a shop's is."""
    words = set(_words(column.name))
    if words == {"id"} or words & (PEOPLE | {"subject"}):
        return False
    fewest = MANY_VALUES if words & PLACES else FEWEST_GROUPS
    return len(_sizes(column)) < fewest


def is_also_a_feature(identifier: Column) -> bool:
    """A guess among numbers may be a measurement that was made once for each patient."""
    has_letters = any(re.search(r"[^\d.\s-]", cell) for cell in _sizes(identifier))
    return not has_letters and not is_named_identifier(identifier)


def is_named_identifier(column: Column) -> bool:
    """Whether its name says that it is an identifier, and its values repeat as one's would."""
    words = _words(column.name)
    if not (INDIVIDUALS | HOMES | IDENTIFIERS).intersection(words):
        return False
    sizes = _sizes(column)
    if len(sizes) < 2 or max(sizes.values()) == 1 or set(sizes) <= {"0", "1", "yes", "no"}:
        return False
    are_codes = all(map(CODE.fullmatch, sizes))
    could_identify = are_codes or len(sizes) > 2

    *stem, last = words
    if last in IDENTIFIERS:  # patient_id, but not ward_id
        return could_identify and not FEATURES.intersection(stem[-1:])
    if words[0] == "id":  # id_patient, but not id_ward or id_score
        return could_identify and last not in FEATURES and not any(map(FRACTION.fullmatch, sizes))
    if stem:  # patient no, but not patient age
        return last in NUMBERINGS and stem[-1] in INDIVIDUALS | HOMES
    if last not in INDIVIDUALS:
        return False
    if are_codes:
        return len(sizes) > 2
    return len(sizes) >= (FEWEST_GROUPS if last in PEOPLE else MANY_VALUES)


def guess_identifier(columns: list[Column], y: Array) -> list[Column]:
    """Under any other name, an identifier shows itself by having one label for each value."""
    found = [column for column in columns if _fixes_the_label(column, columns, y)]
    found.sort(key=is_also_a_feature)  # codes with letters in them are the surer sign
    return found[:1]


def _fixes_the_label(column: Column, columns: list[Column], y: Array) -> bool:
    if FEATURES.intersection(_words(column.name)):
        return False
    if not MANY_VALUES <= len(set(column.cells)) <= len(y) * 0.8:
        return False
    label_of: dict[str, object] = {}
    for cell, label in zip(column.cells, y):
        if normalise(cell) in NO_IDENTIFIER:
            continue
        if not CODE.fullmatch(cell.strip()) or label_of.setdefault(cell, label) != label:
            return False
    # Copies agree in their label whatever the column, so each counts once.
    records = set(zip(column.cells, *(other.cells for other in columns)))
    sizes = Counter(record[0] for record in records if record[0] in label_of)
    shares = np.unique(y, return_counts=True)[1] / len(y)
    mixed_by_chance = sum(1 - np.sum(shares**size) for size in sizes.values())
    # A label that is cut from a measurement, as "adult" is from age, changes only at the cuts.
    in_order = [label_of[cell] for cell in sorted(label_of, key=lambda cell: (len(cell), cell))]
    changes = np.count_nonzero(np.array(in_order[1:]) != np.array(in_order[:-1]))
    is_cut = is_also_a_feature(column) and changes <= 2 * len(shares)
    return bool(mixed_by_chance >= 8 and not is_cut)  # chance leaves none mixed once in 3,000


def _words(name: str) -> list[str]:
    """PatientID, patient_id and patientid all give ["patient", "id"]."""
    spaced = normalise(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return re.findall(r"[^\W_]+", JOINED.sub(r"\1 \2", spaced.replace("#", " no")))


def _spellings(column: Column) -> dict[str, str]:
    """One spelling for each identifier. Empty cells have none."""
    normalised = {cell: normalise(cell).removesuffix(".0") for cell in set(column.cells)}
    return {cell: value for cell, value in normalised.items() if value not in NO_IDENTIFIER}


def _sizes(column: Column) -> Counter[str]:
    spellings = _spellings(column)
    return Counter(spellings[cell] for cell in column.cells if cell in spellings)


def number_rows(column: Column) -> Array:
    """For each row, the first row with its identifier. A row with none stands alone."""
    spellings = _spellings(column)
    first_row: dict[str, int] = {}
    numbers = np.arange(len(column.cells))
    for row, cell in enumerate(column.cells):
        if cell in spellings:
            numbers[row] = first_row.setdefault(spellings[cell], row)
    return numbers
