"""A user's own DBSCAN, drawn as it behaves."""
