"""Lesson 7's tools: loading a table, comparing models, the upload, the charts and the script."""
