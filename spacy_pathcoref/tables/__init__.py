"""The stored counts and priors, and their look-ups."""
