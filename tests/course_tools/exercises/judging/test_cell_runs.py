"""A check in a real kernel never judges a value that is only left over."""

import pytest
from jupyter_client.manager import start_new_kernel

EXERCISE = "4-copy-the-columns"
RIGHT = 'copies_make_it = "b"\nC_for_copies = 3\nC_for_softmax_copies = 6'
SET_UP = "from course_tools.exercises import check, progress"
ANSWER_CELL = {"cellId": "answer", "nbgrader": {"grade_id": f"{EXERCISE}-answer"}}


@pytest.fixture(scope="module")
def client():
    manager, client = start_new_kernel(startup_timeout=300)
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def run(client):
    """Runs code with the metadata that JupyterLab would send, and returns what it showed."""

    def run(code, **metadata):
        content = {"code": code, "silent": False, "stop_on_error": False}
        request = client.session.msg("execute_request", content, metadata=metadata)
        client.shell_channel.send(request)
        shown = ""
        while True:
            message = client.get_iopub_msg(timeout=300)
            if message["parent_header"].get("msg_id") != request["header"]["msg_id"]:
                continue
            said = message["content"]
            if said.get("execution_state") == "idle":
                assert "Error in callback" not in shown
                return shown
            shown += said.get("text", "") + said.get("data", {}).get("text/markdown", "")

    run(f"%reset -f\nimport os\nos.environ.pop('NBGRADER_EXECUTION', None)\n{SET_UP}")
    run(RIGHT, **ANSWER_CELL)
    assert check(run).startswith("**✓ Right.**")
    return run


def check(run, **metadata):
    return run(f'check("{EXERCISE}")', **metadata)


@pytest.mark.parametrize("cell", [ANSWER_CELL, {}], ids=["with ids", "without"])
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"b"', "b", "needs quotes"),
        ('"b"', '"b', "`copies_make_it` failed"),
        ("3", "3:1", "`3 / 2`"),
        ("6", "6 / 0", "`C_for_softmax_copies` failed"),
        ("6", "6\nC_for_copies = three", "`C_for_copies` failed"),
        ("\nC_for_copies", "\n  C_for_copies", "failed"),
        ("copies_make_it", "import nothing_of_the_kind\ncopies_make_it", "failed"),
    ],
)
def test_a_failed_cell_is_named_until_it_is_mended(run, cell, old, new, words):
    run(RIGHT.replace(old, new), **cell)
    assert "| ○ Changed since its check |" in run("progress(4)")
    said = check(run)
    assert said.startswith("**○ Not run.**") and words in said
    run(RIGHT, **cell)
    assert check(run).startswith("**✓ Right.**")


@pytest.mark.parametrize("line", ["", "# C_for_copies = 3", "C_for_copies == 3", "C_for_copies: 3"])
def test_an_answer_that_was_taken_out_is_gone(run, line):
    run(RIGHT.replace("C_for_copies = 3", line), **ANSWER_CELL)
    assert "`C_for_copies` no longer sets it" in check(run)


def test_an_answer_that_was_put_back_to_blank_is_not_tried(run):
    run(RIGHT.replace("3", "..."), **ANSWER_CELL)
    assert "0 of 1 right" in run("progress(4)")
    assert check(run).startswith("**○ Not tried.**")


@pytest.mark.parametrize("news", [{"deletedCells": ["answer"]}, {"course_code": [RIGHT + "0"]}])
def test_an_answer_that_has_left_the_screen_is_not_judged(run, news):
    assert "changed or deleted since it ran" in check(run, **news)
    assert check(run, course_code=[f"{RIGHT}\n"]).startswith("**✓ Right.**")


def test_another_exercises_variable_is_not_taken_for_the_answer(run):
    run("C_for_copies = 5", cellId="other", nbgrader={"grade_id": "4-fit-pure-noise-answer"})
    assert "1 of 1 right" in run("progress(4)")
    assert "another exercise" in check(run)


@pytest.mark.parametrize(
    ("code", "cell"),
    [
        (f"{RIGHT}; print(1 / 0)", ANSWER_CELL),
        (f"%time pass\n{RIGHT}", ANSWER_CELL),
        ("C_for_copies = 6 / 2", {"cellId": "my own"}),
        ("print(C_for_copies", {}),
        ("def other():\n    C_for_copies = (", {}),
        ("[C_for_copies for C_for_copies in 3]", {}),
    ],
)
def test_an_answer_that_is_still_there_is_still_right(run, code, cell):
    run(code, **cell)
    assert check(run).startswith("**✓ Right.**")


def test_an_answer_and_its_check_may_share_a_cell(run):
    run("copies_make_it = a", **ANSWER_CELL)
    assert run(f'{RIGHT}\ncheck("{EXERCISE}")', **ANSWER_CELL).startswith("**✓ Right.**")
    assert "1 of 1 right" in run("progress(4)")


def test_in_grading_a_failed_attempt_in_another_cell_costs_nothing(run):
    run("os.environ['NBGRADER_EXECUTION'] = 'autograde'")
    run("copies_make_it = a")
    assert check(run).startswith("**✓ Right.**")
