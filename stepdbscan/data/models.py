"""Recognising a fitted clusterer among the things that a user may pass as labels."""

from typing import Any

from stepdbscan.data.memory import is_frame
from stepdbscan.settings.errors import InputError


def model_of(source: Any) -> Any:
    """The clusterer itself, or the last step of a pipeline. None for anything else."""
    if not hasattr(source, "fit") or is_frame(source):
        return None
    model = source[-1] if hasattr(source, "steps") else source
    if not hasattr(model, "labels_"):
        raise InputError(f"This {type(model).__name__} has no labels_. Fit it first.")
    return model
