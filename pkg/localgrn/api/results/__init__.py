"""What the verbs return, with their figures and files."""
