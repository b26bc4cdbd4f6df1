"""The Python end of the R package. Only plain vectors, and lists of them, cross to R and back."""

KIND = ".kind"
"""The key that marks a dict as a packed value. R/convert.R packs and unpacks the same kinds."""
