"""Run a student's notebook in a sandbox."""
