"""Discovery, attachment and the spread of news, in the default world."""

from collections import Counter

import networkx as nx
import pytest

from minder.spec.files import merged
from minder.spec.units import DAY
from tests.lab import Life

LOSS = [{"at": "120d", "event": "loss", "who": "x"}]


def bonded(architecture=None, figure=None, duration="120d", **tables):
    base = {"value": {"kind": "cle"}, "reactive": {"persistence": 0.9}}
    return Life(
        merged(base, architecture or {}),
        defaults=True,
        day={"awake": "16h"},
        duration=duration,
        figures={"x": {"contact": "6/d", **(figure or {})}},
        **tables,
    )


def roles(life):
    return Counter(
        node["role"] for _, node in life.state.graph.nodes(data=True) if node["about"] == "x"
    )


def wealth(life):
    graph = life.state.graph
    return sum(
        held
        for name, held in life.state.balances.items()
        if name in graph and graph.nodes[name]["about"] == "x"
    )


@pytest.fixture(scope="module")
def attached():
    # In its first months a structure's size is mostly luck, and so is a rare mutation.
    return bonded({"selection": {"mutation": 0.6}}, duration="1y")


@pytest.fixture(scope="module")
def bereaved():
    return bonded(duration="500d", script=LOSS)


def test_reward_grows_a_whole_structure_under_one_belief(attached):
    grown, graph = roles(attached), attached.state.graph
    assert grown.pop("generactivator") > 20
    assert grown == {"belief": 1, "means": 3, "evaluator": 1, "model": 1, "learnt-reinforcer": 1}
    about = {name for name, node in graph.nodes(data=True) if node["about"] == "x"}
    assert nx.descendants(graph, "attachment.belief:x") == about - {"attachment.belief:x"}
    assert graph.edges["reinforcer.affection", "learnt.reinforcer.affection:x"]["link"] == "derives"
    assert nx.is_directed_acyclic_graph(graph)


def test_a_stranger_grows_nothing():
    graph = bonded(figure={"reward": 0}).state.graph
    innate = {"attachment.belief:x", "greet:x", "heed:x", "look-back:x"}
    assert {name for name, node in graph.nodes(data=True) if node["about"] == "x"} == innate


def test_conflict_leaves_a_poorer_structure(attached):
    quarrelsome = bonded(figure={"conflict": 0.3}, duration="1y")
    assert quarrelsome.of("transfer", detail="reinforcer.hurt")
    assert 0 < wealth(quarrelsome) < wealth(attached) / 2


def test_offspring_are_tied_to_a_recent_cue_and_endowed_by_their_parent(attached):
    births = [event for event in attached.of("substate") if event["other"]]
    assert len(births) > 20
    cues, transfers = attached.of("cue"), attached.of("transfer")
    links = attached.of("link", detail="spawned")
    for birth in births:
        seen = [e["time"] for e in cues if e["subject"] == birth["other"] and e["id"] < birth["id"]]
        assert birth["time"] - seen[-1] <= 2 * 3_600_000
        (gift,) = [e for e in transfers if e["cause"] == birth["id"]]
        (link,) = [e for e in links if e["cause"] == birth["id"]]
        assert (gift["source"], gift["target"]) == (link["subject"], birth["subject"])


@pytest.mark.parametrize(
    ("switch", "role", "left"),
    [
        # The three innate motives, and the seed of the attachment.
        ({"value": {"discovery": False}}, "generactivator", 4),
        ({"selection": {"mutation": 0}}, "means", 1),
        ({"attachment": {"models": False}}, "model", 0),
        ({"attachment": {"evaluators": False}}, "evaluator", 0),
        ({"attachment": {"learnt_reinforcers": False}}, "learnt-reinforcer", 0),
    ],
)
def test_each_part_has_a_switch(switch, role, left):
    assert roles(bonded(switch))[role] == left


def test_discovery_needs_no_currency():
    life = bonded({"value": {"kind": "fixed"}}, duration="60d")
    assert roles(life)["generactivator"] > 10


def test_the_evaluator_inflates_importance(attached):
    assert attached.of("adopt", subject="greet:x")[0]["value"] == 0.45
    # The last is a motivator to seek the figure, whose declared importance is 0.35.
    assert attached.of("adopt", about="x")[-1]["value"] > 0.35 + 0.2


def test_a_learnt_reinforcer_pays_and_can_outweigh_the_innate_one():
    life = bonded(figure={"reward": 0.3}, architecture={"value": {"learnt_reward": 1}})
    last = [event["amount"] for event in life.of("transfer", source="@reward", about="x")[-2:]]
    assert last[0] <= 300_000 < last[1]


def test_the_model_is_paid_for_foreseeing_contact(attached):
    assert len(attached.of("predict")) > 300
    assert attached.of("transfer", source="greet:x", target="attachment.model:x", detail="brigade")


def test_the_model_goes_on_expecting_until_it_takes_in_the_news(bereaved):
    (acceptance,) = bereaved.of("accept", subject="attachment.model:x")
    surprises = [e["time"] for e in bereaved.of("surprise") if e["time"] > 120 * DAY]
    assert len(surprises) > 20
    assert acceptance["time"] >= max(e["time"] for e in bereaved.of("predict"))


def test_news_reaches_no_substate_before_its_parent(bereaved):
    parents, outdated, accepted = {}, set(), 0
    for event in bereaved.of("link", "assume", "accept", "deselect"):
        if event["kind"] == "link" and event["detail"] in ("informs", "spawned"):
            parents[event["other"]] = event["subject"]
        elif event["kind"] == "assume":
            outdated.add(event["subject"])
        elif event["kind"] != "link":
            outdated.discard(event["subject"])
            if event["kind"] == "accept":
                accepted += 1
                assert parents[event["subject"]] not in outdated
    assert accepted > 20


def test_plans_that_assume_the_figure_lives_give_way_to_hopeless_longing(bereaved):
    def middle(events):
        return events[len(events) // 2]["time"]

    slips = [event for event in bereaved.of("fail", about="x") if event["time"] > 120 * DAY]
    assert len(slips) > 20
    assert middle(slips) < middle(bereaved.of("reject", detail="hopeless"))
    assert bereaved.of("transfer", detail="reinforcer.write-off")


def test_the_unrewarded_are_deselected_and_their_children_move_up(bereaved):
    dropped = bereaved.of("deselect")
    assert len(dropped) > 5
    assert not {event["subject"] for event in dropped} & set(bereaved.state.balances)
    graph = bereaved.state.graph
    assert len(nx.descendants(graph, "attachment.belief:x")) == sum(roles(bereaved).values()) - 1


def test_instant_revision_takes_no_attention():
    life = bonded({"revision": {"instant": True}}, duration="130d", script=LOSS)
    assert {event["time"] for event in life.of("accept")} == {120 * DAY}
    assert not life.of("revise") and not life.of("reject", detail="denied")


def test_one_given_up_for_lost_is_taken_back():
    script = [*LOSS, {"at": "180d", "event": "return", "who": "x"}]
    life = bonded({"revision": {"resistance": 5}}, duration="240d", script=script)
    assert life.of("assume", value=1.0)
    assert life.of("predict")[-1]["time"] > 239 * DAY
    assert not life.state.graph.nodes["greet:x"]["assumes"]


def test_reward_that_does_not_come_from_the_figure_builds_no_bond():
    chore = {"about": "x", "rate": "4/d", "plan": "errand"}
    life = bonded(
        figure={"reward": 0}, concerns={"report": chore}, reinforcers={"wellbeing": {"pays": 2}}
    )
    assert wealth(life) > 100e6
    assert set(roles(life)) == {"belief", "generactivator"}


def test_a_learnt_reinforcer_pays_nothing_once_its_figure_is_gone():
    grave = {"about": "x", "rate": "1/d", "from": "120d", "plan": "relax", "importance": 0.7}
    life = bonded(duration="150d", script=LOSS, concerns={"grave": grave})
    paid = [
        event
        for event in life.of("transfer", source="@reward", about="x")
        if event["time"] > 120 * DAY
    ]
    assert {event["detail"] for event in paid} == {"reinforcer.wellbeing"}
