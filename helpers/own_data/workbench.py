"""One table and its comparison at a time, so that no result outlives the file it came from."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from helpers.own_data import charts
from helpers.own_data.contest import contest
from helpers.own_data.contest.results import Results
from helpers.own_data.outdated import DependentCells
from helpers.own_data.refusal import Refusal
from helpers.own_data.script import script_for
from helpers.own_data.tables.load import Key, Table, file_name, load_table
from helpers.own_data.upload import Upload


class Workbench(Upload):
    """An upload button that also keeps the table and the results. End a cell with an instance."""

    # Shared, since running the upload's cell again makes a new workbench above the old results.
    _table_cells = DependentCells()
    _result_cells = DependentCells()

    def __init__(self) -> None:
        super().__init__()
        self._table: Table | None = None
        self._results: Results | None = None
        self._unread = False
        self._problem = ""
        self._outdate()

    @property
    def table(self) -> Table:
        """The table last read, unless another file has come since."""
        table = self._current_table()
        self._table_cells.add_running_cell()
        return table

    def _current_table(self) -> Table:
        again = "Run the cell marked YOUR TABLE, and those below it."
        if self._unread:
            raise Refusal(f"{self._name} has not been read since it was last changed. {again}")
        if self._table is None:
            raise Refusal(f"There is no table. {self._problem or again}")
        return self._table

    @property
    def results(self) -> Results:
        """Of the last comparison, if it finished and was on this table."""
        if self._results is None:
            name = self._current_table().name
            raise Refusal(f"No comparison has finished on {name}. Run the cell that sets AIM.")
        self._result_cells.add_running_cell()
        return self._results

    def read(
        self,
        path: Any,
        target: Key,
        drop: Key | Iterable[Key] = (),
        header: bool = True,
        encoding: str | None = None,
        groups: Any = None,
    ) -> None:
        """As `load_table`, and shows what was read. An upload keeps `drop` and `groups` only."""
        self._changed()
        self._unread = False
        self._problem = ""
        try:
            if uploaded := self.choice():
                path, target, header = uploaded
                encoding = self.encoding
            options: dict[str, Any] = {"drop": drop, "header": header, "encoding": encoding}
            if groups is not None:
                options["groups"] = groups
            self._table = load_table(path, target, **options)
        except (ValueError, TypeError, OSError) as error:
            self._problem = f"{self._name or file_name(path)}: {self._advise(str(error))}"
            self._alert(self._problem)
            raise Refusal(self._problem) from None
        table = self.table
        self._source = path, target, options
        self._say(f"{table.name} has been read. The cells that you run from now on are about it.")
        shown = replace(table, notes=[self._advise(note) for note in table.notes])
        print(f"{table.name}, with its labels in {target!r}\n{shown}")
        charts.plot_counts(table.y, table.name)

    def contest(self, aim: str = "balanced accuracy", **options: Any) -> None:
        """Compares the candidates on the table, by the metric `aim`, and shows the results."""
        self._results = None
        self._result_cells.outdate("the methods were compared again after this was shown.")
        table = self._current_table()
        self._result_cells.add_running_cell()
        try:
            self._results = contest(table, aim, **options)
        except Refusal as refusal:
            raise Refusal(self._advise(str(refusal))) from refusal.__cause__
        self._results.plot_scores()
        print(self._results)

    def script(self, method: str | None = None) -> str:
        """scikit-learn code to fit a method on all the rows: by default, the top one."""
        return script_for(self.results, method, *self._source)

    def _changed(self) -> None:
        self._table = None
        self._results = None
        self._unread = True
        self._outdate()

    def _outdate(self) -> None:
        for cells in (self._table_cells, self._result_cells):
            cells.outdate("the table was changed or read again after this was shown.")
