"""What DBSCAN decides, worked out with arrays and without events: cores, ties and eps."""
