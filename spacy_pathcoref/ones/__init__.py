"""Candidates, features and decisions for "one"."""
