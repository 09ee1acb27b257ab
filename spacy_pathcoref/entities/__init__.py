"""Which noun phrases are one thing, and what gender it has."""
