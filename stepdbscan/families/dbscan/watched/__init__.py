"""A user's unmodified DBSCAN, drawn from a recording of how its labels changed."""
