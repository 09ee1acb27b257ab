"""Fits the adapters and heads of the encoder. It needs the extra `train`."""
