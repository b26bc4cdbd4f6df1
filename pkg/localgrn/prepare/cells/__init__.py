"""Single cells: recognised, kept sparse, and filled in only a few hundred at a time."""
