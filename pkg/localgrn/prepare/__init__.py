"""From a matrix to the Dataset that every method starts from."""
