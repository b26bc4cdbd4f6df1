"""The result: edges, storage and exports."""
