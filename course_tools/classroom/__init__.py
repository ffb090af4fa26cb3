"""Setting, collecting, grading and returning a class's work, built on nbgrader.

We use nbgrader's preprocessors and gradebook, and not its commands: those read paths as glob
patterns, which loses a student called "Ann [2]", and they give up on a notebook that hangs.
"""
