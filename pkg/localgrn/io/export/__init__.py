"""The writers of edge tables."""
