"""Candidates, features and decisions for pronouns."""
