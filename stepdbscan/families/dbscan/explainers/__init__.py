"""Films of the ideas behind DBSCAN, each staged on the clearest points of the data."""

EXPLAINERS = {
    "roles": "families.dbscan.explainers.roles:Roles",
    "reachability": "families.dbscan.explainers.reachability:Reachability",
    "k-distance": "families.dbscan.explainers.k_distance:KDistance",
    "min-samples": "families.dbscan.explainers.min_samples:MinSamples",
    "scaling": "families.dbscan.explainers.scaling:Scaling",
    "metrics": "families.dbscan.explainers.metrics:Metrics",
    "dimensions": "families.dbscan.explainers.dimensions:Dimensions",
}
"""Each topic's class. They are named, not imported, so that `--help` starts without numpy."""
