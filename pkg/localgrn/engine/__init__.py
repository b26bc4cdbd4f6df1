"""Runs a method's blocks on real and shuffled data, and turns scores into q-values."""
