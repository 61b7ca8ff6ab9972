"""A figure, cue or concern whose `from` is past the end of the run."""

import minder

LATE = {
    "duration": "2d",
    "figures": {"kim": {"from": "3d"}, "lee": {"from": "1d"}},
    "cues": {"post": {"rate": "3/d", "from": "3d"}},
    "concerns": {"muse": {"rate": "3/d", "from": "49h", "plan": "reflect"}},
}


def test_what_would_start_after_the_end_is_named():
    ignored = minder.run(minder.Scenario(**LATE), detail="measures").ignored
    assert [(note.key, note.reason) for note in ignored] == [
        ("scenario.concerns.muse.from", "it never starts, as 2d 1h is past the end of the run"),
        ("scenario.cues.post.from", "it never starts, as 3d is past the end of the run"),
        ("scenario.figures.kim.from", "kim is never met, as 3d is past the end of the run"),
    ]


def test_a_figure_whom_a_loaded_mind_has_met_is_there_whatever_its_from():
    married = minder.Scenario(duration="4d", figures={"kim": {"from": "3d"}})
    grown = minder.run(married, detail="measures").learnt
    settings = {"scenario.duration": "1d", "scenario.figures.kim.contact": "9/d"}
    result = minder.run(married, learnt=grown, settings=settings, detail="measures")
    assert [note.reason for note in result.ignored] == [
        "the mind that is loaded has met this figure already"
    ]
