"""The three textbook forms as generators, and the neighbour query that keeps them fast."""
