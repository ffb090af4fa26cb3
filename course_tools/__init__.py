"""The `course` command and the exercise checks."""
