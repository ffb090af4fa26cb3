"""The files of Canvas, Moodle and Blackboard: their downloads, gradebooks and feedback archives.

nbgrader's own collection unpacks archives within archives without a limit, and knows one attempt
for each student. Its export writes a table of its own. So neither is used here.
"""
