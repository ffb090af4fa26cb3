"""Lesson 7: the cost panel, the upload widget, and the charts and code that report on a table."""

from helpers.sliders.lesson7._charts import plot_balanced_accuracy, plot_counts, plot_recalls
from helpers.sliders.lesson7._cost import CostOfAMiss
from helpers.sliders.lesson7._sklearn import scikit_learn_lines
from helpers.sliders.lesson7._widgets import Upload, progress

__all__ = [
    "CostOfAMiss",
    "Upload",
    "plot_balanced_accuracy",
    "plot_counts",
    "plot_recalls",
    "progress",
    "scikit_learn_lines",
]
