"""Exact answers about a run: `borders`, `why` and `check`. Nothing here draws."""
