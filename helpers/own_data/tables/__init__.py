"""Read a learner's own table: bytes to text, text to rows, rows to columns, columns to numbers."""

from helpers.own_data.tables.load import first_rows, load_table

__all__ = ["first_rows", "load_table"]
