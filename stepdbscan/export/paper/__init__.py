"""Documents for paper: one list of blocks, written as PDF, Markdown or LaTeX."""
