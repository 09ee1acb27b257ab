"""The first stage: the prose of a source, its blocks, and the regions that must never change."""
