"""The public functions and classes. Each verb's signature and docstring describe it for every front end."""
