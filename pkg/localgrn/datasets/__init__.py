"""The simulator and DREAM4."""
