"""`course site`: the book, the live notebooks and the slides."""
