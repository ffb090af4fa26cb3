"""An upload is never passed over, and no result outlives its file."""

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from harness.own_table import write_table
from helpers import datasets
from helpers.own_data.advice import for_the_lesson
from helpers.own_data.refusal import Refusal
from helpers.own_data.upload import MAX_BYTES
from helpers.own_data.workbench import Workbench

pytestmark = pytest.mark.usefixtures("figures")
GLASS = datasets.path("glass.csv")
QUICK = {"only": ["baseline"], "Cs": [1]}


def send(upload, name, content, size=None):
    upload._receive(None, {"name": name, "size": size or len(content)}, [memoryview(content)])


@pytest.fixture
def mine():
    mine = Workbench()
    mine.read(GLASS, "type")
    mine.contest(**QUICK)
    assert "glass.csv" in mine.script()
    return mine


def assert_all_refuse(mine, cause):
    for step in (lambda: mine.table, mine.contest, lambda: mine.results, mine.script):
        with pytest.raises(Refusal, match=cause):
            step()


@pytest.mark.parametrize(
    "content, size, cause",
    [
        (b"PK\x03\x04", None, "workbook"),
        (b"", MAX_BYTES + 1, "too large.*PATH"),
        (b"x,kind\n1.5,a\n2.5,b\n", None, "Pick the column"),
    ],
)
def test_an_upload_that_cannot_be_read_ends_the_earlier_results(mine, content, size, cause):
    send(mine, "<i>.csv", content, size)
    assert_all_refuse(mine, "<i>.csv has not been read")
    with pytest.raises(Refusal, match=cause):
        mine.read(GLASS, "type")
    assert_all_refuse(mine, cause)
    assert "role='alert'" in mine._status.value and "<i>" not in mine._status.value


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"path": GLASS, "target": "RI"}, "glass.csv: .*'RI'"),
        ({"path": GLASS, "target": "type", "drop": ["plan"]}, "DROP.*'plan'|'plan'.*DROP"),
        ({"path": "absent.csv", "target": 0}, "absent.csv"),
    ],
)
def test_a_refused_path_ends_the_earlier_results(mine, settings, cause):
    with pytest.raises(Refusal, match=cause):
        mine.read(**settings)
    assert_all_refuse(mine, cause)


def test_a_second_table_needs_its_own_comparison_and_keeps_its_folder(mine, tmp_path):
    mine.read(path := write_table(tmp_path / "t.csv", [20, 10]), -1)
    with pytest.raises(Refusal, match="No comparison has finished on t.csv"):
        mine.script()
    mine.contest(**QUICK)
    assert repr(path.as_posix()) in mine.script()


def test_a_comparison_that_fails_does_not_leave_the_one_before(mine):
    with pytest.raises(Refusal, match="no metric"):
        mine.contest("speed")
    with pytest.raises(Refusal, match="No comparison has finished"):
        mine.script()


def test_the_preview_is_text_and_follows_the_header_box(mine):
    send(mine, "t.csv", b"<b>x,kind\n$1$,a\n2,b\n")
    assert "&lt;b&gt;x" in mine._preview.value and "$1$" not in mine._preview.value
    mine._header.value = False
    assert mine._column.options == ("column 0", "column 1") and mine._column.value is None


def test_a_named_encoding_reaches_the_script_and_not_the_next_file(mine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{i % 7}.5,{'否是'[i < 12]}" for i in range(40)]
    (path := tmp_path / "t.csv").write_text("\n".join(["重量,合格", *rows]), encoding="gbk")
    send(mine, path.name, path.read_bytes())
    mine._encoding.value = "gkb"
    assert "unknown encoding" in mine._status.value
    mine._encoding.value = "gbk"
    mine._column.value = "合格"
    mine.read(GLASS, "type")
    mine.contest(**QUICK)
    exec(mine.script(), script := {})
    assert script["model"].classes_.tolist() == ["否", "是"]
    send(mine, "next.csv", b"x,kind\n1.5,a\n")
    assert mine.encoding is None


def test_a_file_with_no_header_is_sent_to_the_tick_box_and_the_next_starts_afresh(mine):
    send(mine, "bare.csv", b"1.5,a\n2.5,b\n3.5,a\n4.5,b\n")
    mine._column.value = "a"
    assert "untick" in mine._status.value and "header=" not in mine._status.value
    with pytest.raises(Refusal, match='untick "the first row holds names".$'):
        mine.read(GLASS, "type")
    mine._header.value = False
    mine._column.value = "column 1"
    mine.read(GLASS, "type")
    assert mine.table.X.ravel().tolist() == [1.5, 2.5, 3.5, 4.5]

    send(mine, "named.csv", b"x,kind\n1.5,a\n2.5,b\n")
    assert mine._header.value and mine._column.options == ("x", "kind")
    assert mine._column.value is None


def test_a_pdf_is_called_a_pdf_and_leaves_no_preview(mine):
    send(mine, "named.csv", b"x,kind\n1.5,a\n2.5,b\n")
    send(mine, "paper.pdf", b"%PDF-1.7\n%\x81\x8d\x00")
    assert "This is a PDF" in mine._status.value and "encoding" not in mine._status.value
    assert not mine._preview.value and mine._column.disabled


def test_a_note_on_an_upload_names_the_box(mine, capsys):
    send(mine, "t.csv", "größe,kind\n1.5,a\n2.5,b\n".encode("cp1252"))
    mine._column.value = "kind"
    mine.read(GLASS, "type")
    assert 'in the box "encoding", as in "gbk"' in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    "message, uploaded, advice",
    [
        ("Leave it out with drop=['x'].", True, "Leave it out with DROP = ['x']. (See the cell"),
        ("Choose groups='a'.", True, "Choose GROUPS = 'a'. (See the cell"),
        ("Name one with groups=.", True, "Name one with GROUPS. (See the cell"),
        ("If so, use header=True.", True, 'If so, tick "the first row holds names".'),
        ("If so, use header=True.", False, "If so, use HEADER = True. (See the cell"),
    ],
)
def test_advice_names_what_the_learner_can_change(message, uploaded, advice):
    assert for_the_lesson(message, uploaded).startswith(advice)


def test_whatever_a_cell_showed_is_marked_once_its_source_has_changed():
    read, compare = f"mine.read({str(GLASS)!r}, 'type')", f"mine.contest(**{QUICK})"
    table, results = "Out of date: the table", "Out of date: the methods"
    cells = [
        ("from helpers.own_data.workbench import Workbench; mine = Workbench()", None),
        (read, table),
        ("mine = Workbench()", None),
        (read, table),
        (compare, table),
        ("print(mine.script())", table),
        ("print(sum(mine.table.y[i] for i in range(100)))", table),
        (read, None),
        (compare, results),
        ("mine.results.show_recalls()", results),
        (compare, None),
        ("print(mine.script())", None),
    ]
    notebook = new_notebook(cells=[new_code_cell(source) for source, _ in cells])
    NotebookClient(notebook).execute()
    for cell, (source, warning) in zip(notebook.cells, cells):
        shown = [output.get("data", {}).get("text/plain", "") for output in cell.outputs]
        assert sum("Out of date" in text for text in shown) == bool(warning), source
        assert not warning or shown[0].startswith(warning), source


def test_advice_on_groups_can_be_followed_with_an_upload(mine):
    rows = [f"P{i % 3},{i * 0.37 % 1},{'ab'[i % 2]}" for i in range(48)]
    send(mine, "visits.csv", "\n".join(["patient_id,x,kind", *rows]).encode())
    mine._column.value = "kind"
    with pytest.raises(Refusal, match="GROUPS = False.*the cell marked YOUR TABLE"):
        mine.read(GLASS, "type")
        mine.contest(**QUICK)
    mine.read(GLASS, "type", groups=False)
    mine.contest(**QUICK)
    assert "groups=False" in mine.script() and "visits.csv" in mine.script()
