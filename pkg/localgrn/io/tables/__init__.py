"""From bytes to cells, for every reader."""
