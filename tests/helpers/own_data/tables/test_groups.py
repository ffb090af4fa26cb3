"""Which rows belong together, and which only look alike."""

import numpy as np
import pandas as pd
import pytest

from helpers import datasets, load_table

WHO = np.repeat(np.arange(60), 6)
CODES = [f"P{i + 1:02}" for i in WHO]


def visits(**columns):
    """60 patients with 6 visits each, and a label drawn for each patient."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(360, 3))).add_prefix("x")
    return frame.assign(**columns, label=rng.choice(["ill", "well"], 60)[WHO])


def notes(table):
    return " ".join(table.notes)


@pytest.mark.parametrize(
    "name, cells",
    [
        *((name, WHO + 100) for name in ("patient_id", "PatientID", "patientid", "Patient No.")),
        *((name, WHO + 100) for name in ("id", "MRN", "subject", "subject#", "video_id")),
        *((name, CODES) for name in ("patient", "Participant", "ID paciente", "患者", "who")),
        ("patient", [f"Ann {'abcdefgh'[i // 8]}{'abcdefgh'[i % 8]}" for i in WHO]),
        ("patient_id", WHO + 1.0),
        ("patient", [code.lower() if i % 2 else f" {code}" for i, code in enumerate(CODES)]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_repeating_identifier_gives_the_groups_and_is_no_feature(name, cells):
    table = load_table(visits(**{name: cells}), "label")
    assert table.groups.tolist() == WHO.tolist() and table.feature_names == ["x0", "x1", "x2"]
    assert f"same {name!r} belong together: 60 groups" in notes(table)


def test_numbers_under_any_name_give_the_groups_if_each_has_one_label():
    table = load_table(visits(q=WHO + 100), "label")
    assert table.groups.tolist() == WHO.tolist() and "q" in table.feature_names


@pytest.mark.parametrize(
    "name, cells",
    [
        ("ward", [f"W{i}" for i in WHO]),
        ("postcode", WHO + 10_000),
        ("year", WHO + 1950),
        ("patient_age", np.arange(360) % 47 + 20),
        ("subject", np.resize(["maths", "art", "music", "law", "history", "Latin"], 360)),
        ("patient", np.resize(["yes", "no"], 360)),
        ("family", np.arange(360) % 7 + 1),
        ("route", [f"R{i % 29}" for i in range(360)]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_repeating_feature_stays_a_feature(name, cells):
    table = load_table(visits(**{name: cells}), "label")
    assert len(set(table.groups)) == 360 and table.feature_names[-1].startswith(name)


def test_a_measurement_from_which_the_label_was_cut_is_no_identifier():
    frame = visits(marks=WHO).assign(label=WHO > 25)
    assert len(set(load_table(frame, "label").groups)) == 360


def test_a_dropped_identifier_still_counts_and_an_empty_cell_joins_nobody():
    frame = visits(patient=["", "NA", "unknown", "", "NA", "unknown", *CODES[6:]])
    assert len(set(load_table(frame, "label", drop="patient").groups)) == 6 + 59


def test_groups_can_be_named_or_turned_off():
    frame = visits(patient=CODES, ward=WHO // 6)
    for key in ("Ward", 4):
        table = load_table(frame, "label", groups=key)
        assert table.groups.tolist() == (WHO // 6).tolist() and "ward" not in table.feature_names
    assert len(set(load_table(pd.concat([frame] * 2), "label", groups=False).groups)) == 720


@pytest.mark.parametrize("key, cause", [("label", "is the target"), ("wad", "nearest name")])
def test_a_wrong_column_is_refused(key, cause):
    with pytest.raises(ValueError, match=f"groups={key!r}.*{cause}"):
        load_table(visits(ward=WHO), "label", groups=key)


@pytest.mark.parametrize(
    "name, cells, expected",
    [
        ("family_id", WHO // 3, WHO // 3),
        ("doctor_id", np.arange(360) % 11, WHO),
        ("hospital_id", WHO // 10, WHO),
    ],
    ids=["nested", "crossed", "a few places"],
)
def test_a_second_identifier_is_named_and_no_patient_is_parted(name, cells, expected):
    table = load_table(visits(patient_id=WHO, **{name: cells}), "label")
    assert table.groups.tolist() == expected.tolist()
    assert any(name in note and "groups=" in note for note in table.notes)


def test_two_identifiers_that_cannot_both_be_kept_whole_are_refused():
    with pytest.raises(ValueError, match="'patient_id', 'user_id' could each.*groups='patient_id'"):
        load_table(visits(patient_id=WHO, user_id=np.arange(360) % 11), "label")


def table_of(X, y=None):
    y = np.random.default_rng(1).integers(2, size=len(X)) if y is None else y
    return pd.DataFrame(X).add_prefix("x").assign(label=y)


@pytest.mark.parametrize("kind", ["two measurements", "gaps", "whole numbers", "yes or no"])
def test_copies_share_a_group_even_under_new_row_numbers(kind):
    rng = np.random.default_rng(0)
    X = {
        "two measurements": rng.normal(size=(100, 2)),
        "gaps": np.where(rng.random((100, 8)) < 0.2, np.nan, rng.normal(size=(100, 8))),
        "whole numbers": rng.integers(10, size=(100, 6)),
        "yes or no": rng.integers(2, size=(100, 20)),
    }[kind]
    table = load_table(pd.concat([table_of(X)] * 4).assign(id=range(400)), "label")
    assert table.groups.tolist() == list(range(100)) * 4 and "300 rows are copies" in notes(table)


@pytest.mark.parametrize("columns, rows", [(3, 40), (5, 400), (8, 300), (12, 300), (16, 3000)])
@pytest.mark.parametrize("flipped", [0.5, 0.2, 0.05], ids="{} of answers against the class".format)
def test_equal_answers_to_yes_or_no_questions_are_different_people(columns, rows, flipped):
    rng = np.random.default_rng(0)
    y = rng.random(rows) < 0.3
    answers = np.where(y[:, None] ^ (rng.random((rows, columns)) < flipped), "yes", "no")
    joined = rows - len(set(load_table(table_of(answers, y), "label").groups))
    assert joined <= rows / 1000  # among thousands, one pair may be a real coincidence


def test_one_table_can_hold_copies_and_rows_that_are_equal_by_chance():
    rng = np.random.default_rng(0)
    tested = np.column_stack([rng.integers(2, size=(200, 3)), rng.normal(size=(200, 4))])
    untested = np.column_stack([tested[:, :3], np.full((200, 4), np.nan)])
    frame = table_of(np.vstack([tested, untested]))
    groups = load_table(pd.concat([frame, frame[:10]]), "label").groups
    assert groups.tolist() == [*range(400), *range(10)]


@pytest.mark.parametrize("file, target, copies", [("glass", "type", 1), ("penguins", "sex", 0)])
def test_the_courses_tables(file, target, copies):
    table = load_table(datasets.path(f"{file}.csv"), target)
    assert len(table.y) - len(set(table.groups)) == copies
