"""Readers for users' texts and for labelled corpora."""
