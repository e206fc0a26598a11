"""Frames become pixels or a Figure, through matplotlib."""
