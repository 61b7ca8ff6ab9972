import pytest

from tests.lab import FREE, Life, cue, motive

REWARDED = {
    "actions": {"toil": {"yields": "good"}},
    "reinforcers": {"r": {"on": "good", "pays": 1}},
}


def test_cue_buys_matching_production_and_management_time():
    prices = {
        "matching_fee": 1,
        "production_fee": 2,
        "production_bid": 0.1,
        "management_fee": 30,
        "management_bid": 0.5,
    }
    life = Life(
        {"value": FREE | prices},
        generactivators={"a": motive("x", capital=101)},
        script=[cue("1h", "x")],
        **REWARDED,
    )
    assert life.transfers() == [
        ("@capital", "a", 101, "capital"),
        ("a", "@processing", 1, "matching"),
        ("a", "@processing", 2 + 10, "production"),
        ("a", "@processing", 6 + 44, "management"),
        ("@reward", "a", 1, "reinforcer.r"),
    ]


@pytest.mark.parametrize(("wealth", "insistence"), [(0, 0.25), (10, 0.55), (90, 0.79)])
def test_insistence_rises_with_wealth(wealth, insistence):
    life = Life(
        {"value": FREE},
        generactivators={"a": motive("x", insistence=0.25, capital=wealth)},
        script=[cue("1h", "x")],
    )
    assert life.of("generate")[0]["value"] == pytest.approx(insistence)


def test_reward_is_handed_back_along_the_chain_that_led_to_it():
    life = Life(
        {"value": FREE | {"brigade": 0.5}},
        generactivators={
            "see": motive("x", plan="turn"),
            "aim": motive("y", plan="lean"),
            "snap": motive("z"),
        },
        plans={"turn": {"rules": [{"do": "turn"}]}, "lean": {"rules": [{"do": "lean"}]}},
        actions={"turn": {"raises": "y"}, "lean": {"raises": "z"}, "toil": {"yields": "good"}},
        reinforcers=REWARDED["reinforcers"],
        script=[cue("1h", "x")],
    )
    assert life.transfers() == [
        ("@reward", "snap", 1, "reinforcer.r"),
        ("snap", "aim", 0.5, "brigade"),
        ("aim", "see", 0.25, "brigade"),
    ]


def test_a_penalty_is_paid_in_full_whatever_the_account_holds():
    life = Life(
        {"value": FREE},
        generactivators={"a": motive("x", capital=10)},
        actions={"toil": {"succeeds": 0}},
        reinforcers={"r": {"on": "failed", "pays": -2, "forfeits": 0.5}},
        script=[cue(f"{hour}h", "x") for hour in (1, 2, 3)],
    )
    assert life.transfers()[1:] == [
        ("a", "@penalty", 7, "reinforcer.r"),
        ("@capital", "a", 0.5, "shortfall"),
        ("a", "@penalty", 3.5, "reinforcer.r"),
        ("@capital", "a", 2, "shortfall"),
        ("a", "@penalty", 2, "reinforcer.r"),
    ]


def test_under_fixed_value_nothing_is_paid_or_felt():
    life = Life(
        generactivators={"a": motive("x", insistence=0.4, capital=5)},
        script=[cue("1h", "x"), cue("2h", "x")],
        **REWARDED,
    )
    assert life.log("generate", "transfer", "valence", show=["value"]) == [
        "1h generate 0.4",
        "2h generate 0.4",
    ]
