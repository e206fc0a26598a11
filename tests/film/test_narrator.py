"""A family needs only a plain narrator: the default director stages it."""

import pytest
from support import SMALL, film_of, on_a_line
from toy import Leader, LeaderNarrator

import stepdbscan as sd
from stepdbscan.story.narrator import Narrator
from stepdbscan.story.shots import Clock


class Unranked(LeaderNarrator):
    ranking = Narrator.ranking

    def sentence(self, event):
        return f"{type(event).__name__} at {self.name(event.point)}."


class LeaderWithBalls(Leader):
    narrator = Unranked

    def __init__(self, space, settings):
        super().__init__(space, settings)
        self.balls = space.at(settings["reach"])


def story_of(points, **options):
    return (
        film_of(sd.trace(points, algorithm=LeaderWithBalls, size=SMALL, **options))
        .chapters[0]
        .story
    )


def test_a_missing_method_is_named_when_the_class_is_defined():
    with pytest.raises(TypeError, match=r"Mute must define sentence\(self, event\)\.$"):

        class Mute(Narrator):
            def opening(self):
                return "Points."


def test_steps_begin_at_visits_and_the_ball_follows_unranked_events():
    story = story_of(on_a_line(0, 1, 5))
    frames = [story.frame(step) for step in (1, 2, 3)]
    assert [frame.caption for frame in frames] == [f"PointAssigned at #{p}." for p in range(3)]
    balls = [frame.moments[0].ball for frame in frames]
    assert [(ball.point, ball.spokes) for ball in balls] == [(0, (0, 1)), (1, (0, 1)), (2, (2,))]


def test_a_caption_on_one_point_does_not_stand_for_many():
    shots = story_of(on_a_line(*range(200))).shots(Clock(10, moving=True))
    flows = [shot for shot in shots if shot.motion and shot.motion(0.5).moments[0].flowing]
    assert {shot.frames[-1].caption for shot in flows} == {"The algorithm goes on, step by step."}
