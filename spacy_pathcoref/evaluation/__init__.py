"""Scores, the benchmark, and tables of figures for the manual."""
