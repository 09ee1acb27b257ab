"""Counting the tables from raw text."""
