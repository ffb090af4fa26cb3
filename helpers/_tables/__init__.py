"""Read a learner's own table. pandas and charset_normalizer load only when a file is read."""

from helpers._tables._load import column_names, load_table

__all__ = ["column_names", "load_table"]
