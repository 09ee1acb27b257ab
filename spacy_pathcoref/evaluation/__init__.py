"""Scores, the papers' experiments and the benchmark."""
