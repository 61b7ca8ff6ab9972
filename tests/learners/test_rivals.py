"""The three rival theories at work on their own tasks."""

import pytest

import minder
from minder.core.learner import Problem
from minder.learners.governors.governor import GovernorRules, Need
from minder.learners.governors.q_governor import QGovernor
from minder.learners.q_learning import QLearning, QParameters
from minder.running.catalogue import resolve_architecture

EPISODES, STEPS = {"scenario.episodes": 4, "scenario.max_steps": 300}, {"scenario.steps": 60}
RUNS = [
    ("thorns", "governors", STEPS),
    ("thorns", "governors", STEPS | {"architecture.learner.form": "q-learning"}),
    ("two-levers", "homeostatic", STEPS | {"architecture.learner.grain": 2}),
    ("eaters", "appraisal", EPISODES | {"architecture.learner.cognitive_map": True}),
    ("autoshaped-choice", "selection-network", {"scenario.episodes": 20}),
]


def run(scenario, architecture, scene=None, **learner):
    settings = {f"architecture.learner.{key}": value for key, value in learner.items()}
    settings |= {f"scenario.{key}": value for key, value in (scene or {}).items()}
    return minder.run(scenario, architecture, settings=settings)


def notes(result, name):
    frame = result.trace.frame()
    return frame["value"][frame["subject"] == name].tolist()


def saved(result):
    return result.learnt.learners["learner"].saved


@pytest.mark.parametrize(("scenario", "architecture", "settings"), RUNS)
def test_neither_detail_nor_tests_change_what_is_learnt_and_it_can_be_reloaded(
    scenario, architecture, settings
):
    plain = minder.run(scenario, architecture, settings=settings, detail="measures")
    watched = settings | {"scenario.tests": 1, "scenario.test_every": 2}
    full = minder.run(scenario, architecture, settings=watched, detail="everything")
    assert saved(plain) and saved(full) == saved(plain)
    assert minder.verify(full.path)
    frozen = settings | {"scenario.learning": False}
    again = minder.run(
        scenario, architecture, settings=frozen, detail="measures", learnt=plain.learnt
    )
    assert saved(again) == saved(plain)


@pytest.mark.parametrize(
    ("scenario", "architecture", "learner", "cause"),
    [
        ("multiplexer-6", "governors", {}, "needs to observe bodily variables"),
        ("campfire", "appraisal", {}, "needs to observe a maze.*shows bodily variables"),
        ("eaters", "selection-network", {}, "needs to observe graded stimuli"),
        ("thorns", "governors", {"off": "pian"}, "learner.off: .*did you mean 'pain'"),
        ("reacquisition", "selection-network", {"excites.X.S3": 0.1}, "X.S3: unknown unit"),
        ("reacquisition", "selection-network", {"excites.Y.S1": 0.9}, "add up to more than 1"),
        ("reacquisition", "selection-network", {"excites.S1.X": 0.1}, "'X' is an input"),
        ("reacquisition", "selection-network", {"units.motor": ["S1"]}, "already a unit"),
        ("reacquisition", "selection-network", {"inhibits.X": {"S1": 0.1}}, "already excites"),
    ],
)
def test_what_makes_no_sense_is_refused(scenario, architecture, learner, cause):
    with pytest.raises(minder.InputError, match=cause):
        run(scenario, architecture, **learner)


def test_a_network_needs_a_unit_for_each_response():
    with pytest.raises(minder.InputError, match="no unit for the response 'peck'"):
        run("reacquisition", "selection-network", {"options.responses": ["peck"]})


def test_a_governor_with_q_learning_inside_follows_the_worked_example():
    table = QLearning(QParameters(kind="q-learning", discount=0.9), Problem(8, 1, 0, "hot"))
    hot = QGovernor(Need(0, 1), GovernorRules(learning_rate=0.2), 1.0, table, grain=1)
    hot.recall((10, 0), 7, 1)
    hot.recall((2, 0), 2, 1)
    hot.learn(0, before=10, after=2)
    assert hot.vote(10, 0) == pytest.approx(7.56)
    assert hot.vote(20, 0) == 0


def test_a_doughnut_turns_from_wanted_to_refused_while_its_known_effect_stays():
    result = run("doughnuts", "governors", {"options.variables.stomach.start": [0, 0]})
    assert notes(result, "votes_doughnut")[-12:] == pytest.approx([1] * 5 + [-0.75] * 7)
    assert notes(result, "effect_fullness-doughnut")[-12:] == pytest.approx([1] * 12)
    assert sum(notes(result, "signal_happiness")[-12:]) == 5


def test_governors_do_nothing_without_curiosity_or_behind_a_high_gate():
    assert run("doughnuts", "governors", curiosity=0).measures["doughnut"] == 0
    assert run("doughnuts", "governors", gate=1.5).measures["doughnut"] == 0


def test_what_would_happen_anyway_gets_no_votes():
    healing = {
        "options.variables.damage.start": [40, 40],
        "options.variables.damage.drift": -1,
        "steps": 100,
    }
    result = run("thorns", "governors", healing, learning_rate=1)
    assert notes(result, "effect_pain-seeds")[-1] == -1
    assert notes(result, "ballot_pain-seeds")[-1] == 0


def test_a_governor_that_is_off_neither_errs_nor_votes_and_a_light_one_is_outvoted():
    drugged = run("thorns", "governors", off="pain", off_between=[100, 200])
    objections, berries = notes(drugged, "ballot_pain-berries"), notes(drugged, "berries")
    assert set(objections[100:200]) == set(notes(drugged, "error_pain")[100:200]) == {0}
    assert objections[99] == objections[200] < -1
    assert sum(berries[20:100] + berries[200:]) == 0 < sum(berries[100:200])
    assert run("thorns", "governors", weights={"pain": 0.1}).measures["berries"] > 0.1


def test_the_homeostatic_reward_is_the_fall_in_drive():
    scene = {"steps": 1, "options.variables.stomach.start": [1, 1]}
    scene |= {"options.variables.stomach.drift": 2, "options.actions.doughnut.stomach": 0}
    result = run("doughnuts", "homeostatic", scene, rate=1, power=4, root=2)
    assert result.measures["best_value"] == 4**2 - 2**2


def test_a_wayfinder_with_a_map_comes_to_take_the_shortest_way():
    layout = {"options.layout": "..#..\nS.#.G\n.....", "max_steps": 300}
    lengths = notes(run("eaters", "appraisal", layout, cognitive_map=True), "steps")
    assert lengths[0] > lengths[-1] == 2 * 6  # It attends and intends for each move.


def test_the_schedule_ends_learning_and_a_dynamic_rate_does_not():
    brief = resolve_architecture("appraisal", {"architecture.learner.rate_ends": 2}).spec

    def values(episodes, **learner):
        scene = {"episodes": episodes, "max_steps": 50}
        return saved(run("eaters", brief, scene, **learner))["values"]

    def changed(**learner):
        first, second = values(1, **learner), values(2, **learner)
        return any(value != first.get(operation, 0) for operation, value in second.items())

    assert not changed() and changed(dynamic_rate=True)


def test_reward_at_the_goal_only_teaches_nothing_until_the_goal_is_reached():
    scene = {"episodes": 1, "max_steps": 30}
    assert set(saved(run("eaters", "appraisal", scene, reward="task"))["values"].values()) == {0}
    assert any(saved(run("eaters", "appraisal", scene))["values"].values())


def test_a_network_comes_to_prefer_y_and_learns_nothing_in_the_choice_trials():
    result = run("autoshaped-choice", "selection-network")
    assert max(notes(result, "output_R1")[400:]) < 0.1 < min(notes(result, "output_R2")[400:])
    weights = notes(result, "weight_Y-S2")
    assert len(set(weights[399:])) == 1 < len(set(weights[390:400]))


@pytest.mark.parametrize("scene", [{"learning": False}, {"exploit_every": 1}, {"tests": 1}])
def test_a_governor_is_off_between_those_steps_of_the_run(scene):
    settings = {f"scenario.{key}": value for key, value in scene.items()} | STEPS
    settings |= {"architecture.learner.off": "pain", "architecture.learner.off_between": [25, 35]}
    wary = minder.run("thorns", "governors", settings=STEPS, detail="measures").learnt
    drugged = minder.run("thorns", "governors", settings=settings, learnt=wary)
    objections = notes(drugged, "ballot_pain-berries")
    assert [step for step, votes in enumerate(objections) if not votes] == list(range(25, 35))


def test_tests_change_nothing_that_is_reported():
    plain, tested = (run("two-levers", "governors", {"steps": 40, "tests": n}) for n in (0, 1))
    assert notes(plain, "level_temperature") == notes(tested, "level_temperature")
