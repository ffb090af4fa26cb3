"""Marks that are given by ticking a rubric: what the marking screen and a run both need."""
