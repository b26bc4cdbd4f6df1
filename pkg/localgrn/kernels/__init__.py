"""What all compiled code shares: the decorators, vectors, and Kendall's tau."""
