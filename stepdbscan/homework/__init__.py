"""Marking a student's DBSCAN, and setting exercises."""
