"""Each lesson's pictures and printed results, which would bury its own code if they stood in it.

A function takes the reader's data, models and functions as arguments, so it follows their edits.
It asserts the claims that the text beside it makes.
"""
