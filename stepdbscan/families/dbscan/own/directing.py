"""How a user's generator is staged."""

from stepdbscan.families.dbscan.films.directing import DbscanDirector
from stepdbscan.families.dbscan.own.narration import OwnNarrator
from stepdbscan.story.asides import Question
from stepdbscan.story.camera import CameraPlanner


class OwnDirector(DbscanDirector[OwnNarrator]):
    """Stages it as DBSCAN, but dwells on its first mistake and explains nothing."""

    def why(self, point: int, in_full: bool) -> None:
        """The reasons of a right DBSCAN need not be those of this code."""

    def questions(self, planner: CameraPlanner) -> list[Question]:
        """Answers read from a generator that may be wrong would teach its mistakes."""
        return []

    def oddities(self) -> list[int]:
        return self.narrator.first_doubt()
