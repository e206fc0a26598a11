"""Films of the ideas behind DBSCAN, each staged on the clearest points of the data."""
