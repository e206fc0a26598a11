"""Events become shots: what is on screen, under which caption, for how long."""
