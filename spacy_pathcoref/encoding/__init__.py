"""What the encoder makes of the anaphors of a batch, computed once for all components."""
