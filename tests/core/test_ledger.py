from hypothesis import given
from hypothesis import strategies as st

from minder.core.clock import Clock
from minder.core.ledger import PROCESSING, REWARD, Accounts
from minder.trace.storage.batching import EventLog

accounts = st.sampled_from("abc")
moves = st.tuples(
    st.sampled_from(["receive", "spend", "exchange"]), accounts, accounts, st.integers(-5, 50)
)


@given(st.lists(moves))
def test_cue_is_conserved_and_no_account_is_overdrawn(sequence):
    log = EventLog(Clock().timeline)
    ledger = Accounts(log.recorder("mind", "economy"))
    for account in "abc":
        ledger.open(account)
    for move, one, other, amount in sequence:
        source, target = {"receive": (REWARD, one), "spend": (one, PROCESSING)}.get(
            move, (one, other)
        )
        getattr(ledger, move)(source, target, amount, None, move, -1)
        assert min(ledger.balances[account] for account in "abc") >= 0

    summed = dict.fromkeys(ledger.balances, 0)
    for transfer in log.drain().to_pylist():
        assert transfer["amount"] > 0
        summed[transfer["source"]] -= transfer["amount"]
        summed[transfer["target"]] += transfer["amount"]
    assert summed == ledger.balances
    flow = ledger.circulation
    assert flow.gained - flow.lost == sum(summed[account] for account in "abc")
