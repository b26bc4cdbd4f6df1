"""The readers of expression matrices."""
