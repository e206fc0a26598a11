"""One file for each algorithm: the generator beside its pseudocode."""
