"""Lesson 7's tools: the table reader, the contest, the upload, the charts and the script."""
