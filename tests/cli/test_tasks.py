import json
import subprocess
import sys
from pathlib import Path

import pytest

import minder
from tests.lab import ROOT

pytestmark = pytest.mark.usefixtures("shared_workers")


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    output = tmp_path_factory.mktemp("task") / "task.parquet"
    return minder.run("dyna-maze", "dyna-q", detail="everything", output=output).path


def test_run_and_replay_give_the_same_learning_curve(command):
    status, out, _ = command(
        "run", "dyna-maze", "-a", "dyna-q", "-o", "a.parquet", "--save", "a.json"
    )
    assert status == 0 and "seed 0: 50 episodes" in out and "The criterion is met." in out
    assert out.startswith(command("replay", "a.parquet")[1])
    (course,) = json.loads(command("replay", "a.parquet", "--json")[1])["courses"]
    first, *_, last = course["periods"]
    assert (first["name"], last["name"]) == ("1-5", "46-50")
    assert first["measures"]["steps"] > 3 * last["measures"]["steps"]
    assert command("learnt", "a.json") == command("learnt", "a.parquet")
    again = json.loads(command("run", "dyna-maze", "-a", "dyna-q", "--load", "a.json", "--json")[1])
    assert again["measures"]["steps"] < 21


def test_times_are_read_and_shown_in_episodes(command, trace):
    assert command("replay", trace, "--at", "10 episodes")[1].startswith("After 10 episodes\n")
    listed = command("replay", trace, "--from", "3 episodes", "--kind", "episode", "--limit", 1)[1]
    assert listed.startswith("3 episodes")
    told = command("why", trace, listed.split()[2])[1]
    assert "at 3 episodes: the episode is terminated" in told and "observes 18" in told
    command("export", trace, "--every", "25 episodes", "--measure", "reward", "-o", "r.csv")
    assert Path("r.csv").read_text().split() == ['"start","end","reward"', "0,25,25", "25,50,25"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("replay", "--at", "5ms"), "no meaning in a task that counts episodes"),
        (("replay", "--at", "51 episodes"), "runs from 0 episodes to 50 episodes"),
        (("export", "--every", "5 steps", "-o", "a.csv"), "no meaning in a task"),
        (("export", "-o", "a.graphml"), "a step task has no graph"),
        (("fork", "--at", "5 episodes"), "cannot be forked"),
        (("plot", "--measure", "step", "-o", "a.png"), "did you mean 'steps'"),
        (("learnt", "--learner", "lerner"), "did you mean 'learner'"),
    ],
)
def test_what_makes_no_sense_for_a_task_is_refused(command, trace, arguments, complaint):
    status, _, err = command(arguments[0], trace, *arguments[1:])
    assert status == 2 and complaint in err


def test_the_figure_and_the_page_show_the_curve_and_the_rules(trace):
    opened = minder.load(trace)
    (axes,) = minder.plot(trace, measures="steps").axes
    steps = [note["value"] for note in opened.events(subject="steps")]
    assert (axes.lines[0].get_ydata().tolist(), axes.get_xlabel()) == (steps, "Episodes")
    html = minder.page(trace).html
    assert "Learning curves" in html and html.count("<tr>") > len(minder.learnt(trace).rules())


def test_a_study_of_tasks_is_drawn_against_episodes():
    settings = {"scenario.episodes": 3}
    study = minder.compare("maze4", "q-learning", "dyna-q", seeds=2, workers=1, settings=settings)
    assert {axes.get_xlabel() for axes in study.plot().axes} == {"Time (episodes)"}


def test_a_mind_saves_and_reloads_the_learners_of_its_contests():
    frog, day = minder.Architecture(learner="q-learning"), {"scenario.duration": "2d"}
    first = minder.run("simfrog", frog, settings=day)
    assert minder.learnt(first.path).rules() == first.learnt.rules() != []
    instant = {"scenario.duration": "1ms"}
    again = minder.run("simfrog", frog, settings=instant, learnt=first.path)
    assert again.learnt.rules() == first.learnt.rules() and minder.verify(again.path)


def test_listing_and_checking_other_files_loads_nothing_heavy():
    code = (
        "import sys, minder; minder.bundled(); minder.check('mourning'); minder.check('dyna-q');"
        "print({'gymnasium', 'numba', 'matplotlib', 'scipy'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "set()\n"


def test_an_export_does_not_replace_the_saved_learner(command, trace):
    before = minder.learnt(trace).save("a.json").read_bytes()
    for arguments in (("a.json", "-o", "./a.json"), (trace, "-o", "a.json", "--save", "a.json")):
        status, _, complaint = command("learnt", *map(str, arguments))
        assert status == 2 and "must be different files" in complaint
    assert Path("a.json").read_bytes() == before


def test_a_run_in_which_no_episode_ends_has_a_page(command):
    command("run", "blocking-maze", "--set", "scenario.steps=1", "-o", "a.parquet")
    assert command("view", "a.parquet", "-o", "a.html")[0] == 0
