"""`course assign` and `course pick`: make a class folder, and the notebooks to hand out."""
