"""Run each hand-in against the teacher's tests, and enter its marks in the gradebook."""
