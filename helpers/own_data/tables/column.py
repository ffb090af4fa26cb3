"""One column of text cells, and which of its cells say the same thing."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass

from helpers.own_data.tables.messages import listed, quoted

MISSING = {"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"}
DASHES = {"-", "--", "–", "—", "."}  # often stand for a missing value, but "-" may oppose "+"
NO_NUMBER = MISSING | DASHES | {"none"}  # among words, these can be categories
GENOTYPE = re.compile(r"(([a-z])\2){1,4}", re.IGNORECASE)  # AA, Aa and aa are three kinds
WESTERN_WORDS = re.compile(r"(?s)(?=.*[A-Za-z])[\t-~\xa0À-ÿ]*")


@dataclass
class Column:
    name: str
    cells: list[str]
    rows: list[int]  # each cell's row in the file, from 1
    read_as_western: bool = False  # so its letters may be wrong

    def cite(self, cell: str) -> str:
        return f"{quoted(cell.strip())} in row {self.rows[self.cells.index(cell)]}"

    def spellings(self, notes: list[str]) -> dict[str, str]:
        """Map each cell to the commonest of those that differ from it only by case or spaces."""
        spelling = {}
        alike = defaultdict(list)
        for cell, _ in Counter(self.cells).most_common():
            if self.read_as_western and not WESTERN_WORDS.fullmatch(cell):
                # In a wrong encoding two words can look like one: イカ is ƒCƒJ, and ツカ is ƒcƒJ.
                spelling[cell] = cell.strip(" \t")
            elif GENOTYPE.fullmatch(cell.strip()):
                alike[cell.strip()].append(cell)
            else:
                alike[normalise(cell)].append(cell)
        for cells in alike.values():
            usual = unicodedata.normalize("NFC", " ".join(cells[0].split()))
            spelling |= dict.fromkeys(cells, usual)
            if len(cells) > 1:
                notes.append(
                    f"In {self.name!r}, {listed(cells)} differ only by case or spaces and were "
                    f"merged as {usual!r}."
                )
        return spelling


def normalise(text: str) -> str:
    """Reduce text to what a reader sees in it, whatever its case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
