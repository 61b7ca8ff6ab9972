"""Draws comparisons and verdicts from a study's results."""
