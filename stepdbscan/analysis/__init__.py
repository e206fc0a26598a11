"""Exact answers about a run. Returns data and text; draws nothing."""
