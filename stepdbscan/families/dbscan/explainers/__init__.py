"""Films of the ideas behind DBSCAN, each staged on the clearest points of the data."""

EXPLAINERS = {
    "roles": "families.dbscan.explainers.roles:Roles",
    "reachability": "families.dbscan.explainers.reachability:Reachability",
    "k-distance": "families.dbscan.explainers.k_distance:KDistance",
    "metrics": "families.dbscan.explainers.metrics:Metrics",
    "dimensions": "families.dbscan.explainers.dimensions:Dimensions",
}
"""Each topic's class. They are named, not imported, so that `--help` starts without numpy."""
