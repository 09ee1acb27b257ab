"""Stored models, and the arithmetic that scores with them."""
