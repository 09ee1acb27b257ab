"""A pretrained transformer with our adapters and heads. It needs the extra `accurate`."""
