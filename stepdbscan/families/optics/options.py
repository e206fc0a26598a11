"""What steers OPTICS. Its valleys are found by xi, or under the line at eps."""

from stepdbscan.settings import values
from stepdbscan.settings.options import CLUSTERING, Spec

OPTIONS = {
    "xi": Spec(
        CLUSTERING,
        "SHARE",
        values.between(0.0001, 0.9999),
        "optics: how steep a valley's sides are (0.05, unless --eps cuts)",
        None,
        ("eps",),
    ),
    "max_eps": Spec(CLUSTERING, "RADIUS", values.radius, "optics: the farthest a core reaches"),
}
