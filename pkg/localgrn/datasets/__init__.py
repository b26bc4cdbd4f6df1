"""The simulator, DREAM4 and the example studies."""
