"""Trainers and scorers by versioned name, so that components reach them without importing them."""

import catalogue

trainers = catalogue.create("spacy_pathcoref", "trainers", entry_points=True)
scorers = catalogue.create("spacy_pathcoref", "scorers", entry_points=True)
