"""In which samples an edge holds."""
