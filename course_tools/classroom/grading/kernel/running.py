"""Run a notebook so that a cell which hangs, or kills its kernel, costs only that cell."""

import errno
import logging
import os
import re
import shutil
import signal
import sys
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader.preprocessors import Execute, LimitOutput

from course_tools.classroom.folder.sources import Source, is_test
from course_tools.classroom.grading.kernel import installs, long_outputs, sandbox
from course_tools.classroom.grading.kernel.cell_results import (
    cell_name,
    errors_in,
    fail,
    not_judged,
)
from course_tools.exercises.judging.verdict import NOT_JUDGED

_COURSE_CHECK = re.compile(r'^check\("\d+-', re.MULTILINE)
_FRESH_CHECK = Path(__file__).with_name("fresh_check.py").read_text(encoding="utf-8")
_FRESH_CHECK += "print(renew(notebook))"
_RENEW_CHECK = f"exec({_FRESH_CHECK!r}, {{'notebook': globals()}})"
_CHECK_BROKE = f"No points: {NOT_JUDGED.lower()}"
_MOST_OUTPUTS = 100
_LEAST_FREE_BYTES = 2**20
_OUTPUTS = {"stream", "display_data", "update_display_data", "execute_result", "error"}


@dataclass(frozen=True)
class Runner:
    """`timeout` is the seconds allowed to a cell.

    Setting `stop` kills each kernel within a second, and its `run` raises KeyboardInterrupt.
    """

    timeout: int
    sandboxed: bool = True
    stop: Event = field(default_factory=Event)

    def run(self, notebook: NotebookNode, source: Source) -> tuple[NotebookNode, list[str]]:
        """An executed copy of `notebook`, and notes on what went wrong.

        A loop can swallow an interrupt, so we send none. We kill the kernel, and start again
        without the cell. Each attempt runs in a new folder, with the files beside `source`.
        """
        left_out: dict[int, str] = {}
        while not self.stop.is_set():
            attempt = _Attempt(left_out, self.timeout, self.stop)
            try:
                executed = self._run_in_scratch_folder(attempt, notebook, source)
            except _CellStopped as stopped:
                left_out[stopped.index] = stopped.note
                continue
            executed.metadata.pop("widgets", None)
            executed, _ = LimitOutput().preprocess(executed, {})
            return executed, [*left_out.values(), *attempt.notes]
        raise KeyboardInterrupt

    def _run_in_scratch_folder(
        self, attempt: "_Attempt", notebook: NotebookNode, source: Source
    ) -> NotebookNode:
        assignment = source.path.parent
        with TemporaryDirectory(ignore_cleanup_errors=True) as name:
            scratch = Path(name).resolve()
            work = scratch / "work"
            work.mkdir()
            for file in source.supporting_files:
                (work / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(assignment / file, work / file)
            if self.sandboxed:
                class_folder = assignment.absolute().parent.parent
                attempt.command, attempt.environment = sandbox.prepare(scratch, work, class_folder)
            try:
                executed, _ = attempt.preprocess(deepcopy(notebook), {"metadata": {"path": work}})
            finally:
                attempt.kill_what_is_left()
                _require_space(scratch)
        return executed


def _require_space(scratch: Path) -> None:
    """On a full disk sound work can fail, and that result must not stand."""
    if shutil.disk_usage(scratch).free < _LEAST_FREE_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(scratch.parent))


class _CellStopped(Exception):
    def __init__(self, index: int, note: str) -> None:
        self.index = index
        self.note = note


class _Attempt(Execute):
    def __init__(self, left_out: dict[int, str], timeout: int, stop: Event) -> None:
        super().__init__(
            # The report says what went wrong, and this log would break up the progress bar.
            log=logging.Logger(__name__, level=logging.CRITICAL),
            timeout=timeout,
            iopub_timeout=timeout,
            interrupt_on_timeout=False,
            shutdown_kernel="immediate",
            kernel_name="python3",
            record_timing=False,
        )
        self.left_out = left_out  # the note on each cell that stopped an earlier attempt
        self.stop = stop
        self.notes: list[str] = []
        self.environment = dict(os.environ)
        self.process_group: int | None = None
        self.command: list[str] = []  # empty for an ordinary kernel

    def create_kernel_manager(self) -> Any:
        manager: Any = super().create_kernel_manager()
        # With no folders to search, "python3" is this interpreter, which has the course installed.
        manager.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
        if self.command:
            home = Path(self.environment["HOME"])
            manager.kernel_spec.argv = [*self.command, "-f", "{connection_file}"]
            manager.transport = "ipc"
            manager.ip = str(home / "k")  # A socket's path must be short.
            manager.connection_file = str(home / "kernel.json")
        return manager

    def setup_kernel(self, **options: Any) -> Any:
        options["env"] = self.environment | installs.PIP_DOES_NOTHING
        options["env"]["NBGRADER_EXECUTION"] = "autograde"
        return super().setup_kernel(stdout=DEVNULL, stderr=DEVNULL, **options)

    def on_notebook_start(self, **event: Any) -> None:
        manager: Any = self.km
        self.process_group = manager.provisioner.pgid

    def kill_what_is_left(self) -> None:
        """nbclient kills the kernel's children only if the kernel itself is still alive."""
        if sys.platform != "win32" and self.process_group:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process_group, signal.SIGKILL)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        name = cell_name(cell, index)
        try:
            if self.stop.is_set():
                raise DeadKernelError("The kernel is gone.")
            if index in self.left_out:
                fail(cell, self.left_out[index])
            elif is_test(cell) and not self._renew_check(cell, index):
                fail(cell, f"Tampered: the real check could not be loaded for {name}.")
                self.notes.append(cell.outputs[0].evalue)
            else:
                source = cell.source
                cell.source = installs.without(source)
                super().preprocess_cell(cell, resources, index)
                cell.source = source
            if any(_CHECK_BROKE in error.evalue for error in errors_in(cell)):
                self.notes.append(not_judged(name))
        except CellTimeoutError:
            note = f"Timed out: {name} was stopped after {self.timeout} seconds. An endless loop?"
            raise _CellStopped(index, note) from None
        except DeadKernelError:
            raise _CellStopped(index, f"Crashed: {name} ended the kernel.") from None
        return cell, resources

    async def _async_check_alive(self) -> None:
        # nbclient calls this each second while a cell runs, and has no public way to give up.
        if self.stop.is_set():
            raise DeadKernelError("The kernel is gone.")
        await super()._async_check_alive()

    def on_cell_executed(self, **event: Any) -> None:
        # After exit() the kernel replies and then dies, and the next cell would take the blame.
        payload = event["execute_reply"]["content"].get("payload", [])
        if any(item.get("source") == "ask_exit" for item in payload):
            raise DeadKernelError("The kernel is gone.")
        long_outputs.cut(event["execute_reply"]["content"])
        super().on_cell_executed(**event)

    def process_message(self, msg: Any, cell: NotebookNode, cell_index: int) -> Any:
        if msg["msg_type"] in _OUTPUTS:
            long_outputs.cut(msg["content"])
        return super().process_message(msg, cell, cell_index)

    def output(self, outs: list[Any], msg: Any, display_id: Any, cell_index: int) -> Any:
        # A loop that prints must not fill the teacher's memory before its time is up.
        if len(outs) >= _MOST_OUTPUTS and msg["msg_type"] in {"stream", "display_data"}:
            return None
        return super().output(outs, msg, display_id, cell_index)

    def _renew_check(self, cell: NotebookNode, index: int) -> bool:
        """False if the cell needs the course's `check`, and that could not be loaded."""
        if not _COURSE_CHECK.search(cell.source):
            return True
        renewal = self.execute_cell(new_code_cell(_RENEW_CHECK), index, store_history=False)
        self.nb.cells[index] = cell  # execute_cell has put the other in its place
        said = "".join(output.get("text", "") for output in renewal.outputs).split()
        if "changed" in said:
            self.notes.append(
                f"Redefined: `check` was changed before {cell_name(cell, index)}; it was put back."
            )
        return "changed" in said or "intact" in said
