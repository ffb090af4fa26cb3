"""Finished models and samplers for the lessons to build on.

Data sets, splits, metrics, plots and sliders are in the submodules of those names. Importing
`helpers` itself loads NumPy and nothing heavier.
"""

from helpers._ball import enclosing_ball
from helpers._gradient_check import gradient_check
from helpers._models.one_vs_rest import OneVsRest
from helpers._models.regression import LogisticRegression, SoftmaxRegression
from helpers._models.svm import SVM
from helpers._models.tree import DecisionTree
from helpers._samplers import oversample, sample_attributes, smote, undersample
from helpers._tables import load_table

__all__ = [
    "SVM",
    "DecisionTree",
    "LogisticRegression",
    "OneVsRest",
    "SoftmaxRegression",
    "enclosing_ball",
    "gradient_check",
    "load_table",
    "oversample",
    "sample_attributes",
    "smote",
    "undersample",
]
