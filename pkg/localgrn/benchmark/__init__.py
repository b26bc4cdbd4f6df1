"""Metrics, the simulator and DREAM4."""
