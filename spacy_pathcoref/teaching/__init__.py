"""A slow model labels raw text, and a fast one learns from its probabilities."""
