"""`sd.DBSCAN`, the scikit-learn estimator. Nothing outside this folder imports scikit-learn."""

from importlib.util import find_spec

from stepdbscan.settings.errors import missing_extra

if find_spec("sklearn") is None:
    raise missing_extra("sd.DBSCAN", "sklearn")
