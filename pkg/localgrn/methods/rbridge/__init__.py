"""The only code that imports rpy2."""
