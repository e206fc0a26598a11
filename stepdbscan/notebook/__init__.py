"""The player, for a live kernel and for a page with none."""
