"""One file for each family of metrics, with the outline of its eps-ball."""
