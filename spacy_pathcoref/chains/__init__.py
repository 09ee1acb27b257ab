"""Entities with their pronouns, best phrase, gender and label."""
