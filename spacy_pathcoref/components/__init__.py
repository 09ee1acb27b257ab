"""The spaCy components and their serialisation."""
