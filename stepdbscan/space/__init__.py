"""Distance: metrics, the neighbour index and the plane that points are drawn on."""
