"""The computational libidinal economy: substates earn CUE and buy processing with it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Final

from mypy_extensions import mypyc_attr

from minder.core.events import NO_EVENT
from minder.core.ledger import CAPITAL, PENALTY, PROCESSING, PROVISION, REWARD, Accounts, units
from minder.core.protocols import Outcome
from minder.core.repertoire import DREAD, RELIEF, SETBACK, Repertoire
from minder.core.substate import Substate
from minder.core.valuation import Valuation
from minder.learners.saved import whole
from minder.spec.units import HOUR
from minder.value.insistence import insistence
from minder.value.parameters import EconomyParameters
from minder.value.saved import names

_MOST_LOADED: Final = 10**18
"""In units. A trace has 64 bits for a balance."""


@mypyc_attr(allow_interpreted_subclasses=True)
class LibidinalEconomy(Valuation):
    """A learnt substate that cannot pay is neither matched nor heard. An innate one always is.

    So too with management's time: an innate need that has nothing bids nothing, and is allowed
    whatever time is left.
    """

    Parameters = EconomyParameters
    has_currency = True
    parameters: EconomyParameters

    def start(self) -> None:
        self._ledger = Accounts(self.recorder)
        self._wealth = self._ledger.balances
        self._buying: set[str] = set()
        """Those that have paid their share of wealth, since they came before management."""
        self.circulation = self._ledger.circulation
        self._abouts: dict[str, str | None] = {}

    def retune(self, parameters: EconomyParameters, repertoire: Repertoire) -> None:
        super().retune(parameters, repertoire)
        # Copied out because plain attributes are read faster than a model's.
        self._half = units(parameters.half_strength)
        self._ceiling = parameters.ceiling
        self._matching_fee = units(parameters.matching_fee)
        self._production_fee = units(parameters.production_fee)
        self._production_bid = parameters.production_bid
        self._management_fee = units(parameters.management_fee) / HOUR
        self._price_of_reserve = self._management_fee * parameters.reserve
        self._management_bid = parameters.management_bid
        self._action_bid = parameters.action_bid
        self._reinforcers: dict[str | None, list[tuple[str, int, float]]] = {}
        for name, reinforcer in repertoire.reinforcers.items():
            terms = (f"reinforcer.{name}", units(reinforcer.pays), reinforcer.forfeits)
            for signal in dict.fromkeys(reinforcer.on):
                self._reinforcers.setdefault(signal, []).append(terms)

    def endow(self, substate: Substate, parent: Substate | None, cause: int) -> None:
        name, about = substate.name, substate.about
        self._ledger.open(name)
        self._abouts[name] = about
        self._ledger.receive(CAPITAL, name, units(substate.capital), about, "capital", cause)
        if parent is not None:
            gift = int(self._wealth[parent.name] * self.parameters.endowment)
            self._ledger.exchange(parent.name, name, gift, about, "endowment", cause)

    def forget(self, substate: Substate, cause: int) -> None:
        self._ledger.close(substate.name, substate.about, cause)
        del self._abouts[substate.name]
        self._buying.discard(substate.name)

    def strength(self, substate: Substate) -> float:
        wealth = self._wealth[substate.name]
        return wealth / (wealth + self._half)

    def match(self, substate: Substate, cause: int) -> bool:
        name, fee = substate.name, self._matching_fee
        if not substate.innate and self._wealth[name] < fee:
            return False
        self._ledger.spend(name, PROCESSING, fee, substate.about, "matching", cause)
        return True

    def produce(self, substate: Substate, cause: int) -> float | None:
        name = substate.name
        wealth = self._wealth[name]
        if substate.innate:
            floor = substate.insistence
        elif wealth < self._production_fee:
            return None
        else:
            floor = 0.0
        fee = self._production_fee + int(wealth * self._production_bid)
        self._ledger.spend(name, PROCESSING, fee, substate.about, "production", cause)
        return insistence(floor, self._ceiling, wealth, self._half)

    def bid(self, producer: Substate) -> float:
        wealth, price = self._wealth[producer.name], self._price_of_reserve
        return wealth / (wealth + price) if price else 1.0

    def buy(self, producer: Substate, time: int, cause: int) -> bool:
        name, price = producer.name, time * self._management_fee
        wealth = self._wealth[name]
        share = 0.0 if name in self._buying else wealth * self._management_bid
        self._buying.add(name)
        self._ledger.spend(
            name, PROCESSING, int(price + share), producer.about, "management", cause
        )
        return producer.innate or wealth >= int(price)

    def attend(self, producer: Substate, aides: Sequence[Substate], time: int, cause: int) -> None:
        self._buying.discard(producer.name)
        for aide in aides:
            self._charge_for_use(aide, "management", cause)

    def _charge_for_use(self, aide: Substate, purpose: str, cause: int) -> None:
        fee = int(self._wealth[aide.name] * self.parameters.aide_bid)
        self._ledger.spend(aide.name, PROCESSING, fee, aide.about, purpose, cause)

    def act(self, producer: Substate, cause: int) -> None:
        fee = int(self._wealth[producer.name] * self._action_bid)
        self._ledger.spend(producer.name, PROCESSING, fee, producer.about, "action", cause)

    def credit(
        self, outcome: Outcome, chain: Sequence[Substate], aides: Sequence[Substate], cause: int
    ) -> None:
        _, signal, magnitude, responded = outcome
        name, about = chain[0].name, chain[0].about
        earned = 0
        if signal is not None and signal.startswith("@"):
            earned = self._settle_harm(signal, units(magnitude), chain[0], cause)
        for reinforcer, pays, forfeits in self._reinforcers.get(signal, ()):
            amount = int(pays * magnitude)
            if amount > 0:
                self._ledger.receive(REWARD, name, amount, about, reinforcer, cause)
                earned += amount
            if amount < 0 or forfeits:
                penalty = max(-amount, 0) + int(self._wealth[name] * forfeits)
                self._ledger.fine(name, PENALTY, penalty, about, reinforcer, cause)
        if aides and (earned or responded):
            self._reward_aides(chain[0], aides, earned, bool(responded), cause)
        if earned and len(chain) > 1:
            for buyer, supplier in pairwise(chain):
                earned = int(earned * self.parameters.brigade)
                self._ledger.exchange(
                    buyer.name, supplier.name, earned, supplier.about, "brigade", cause
                )

    def _settle_harm(self, signal: str, amount: int, substate: Substate, cause: int) -> int:
        """Gives what the substate earns."""
        name, about = substate.name, substate.about
        if signal == SETBACK:
            self._ledger.fine(name, PENALTY, amount, about, "setback", cause)
        elif signal == DREAD:
            self._wealth.setdefault(PROVISION, 0)
            self._ledger.fine(name, PROVISION, amount, about, "dread", cause)
        elif signal == RELIEF:
            self._ledger.receive(PROVISION, name, amount, about, "relief", cause)
            return amount
        return 0

    def forfeit(self, holder: Substate, provision: float, cause: int) -> None:
        self._ledger.write_off(units(provision), holder.about, cause)

    def _reward_aides(
        self,
        producer: Substate,
        aides: Sequence[Substate],
        earned: int,
        responded: bool,
        cause: int,
    ) -> None:
        # Commission comes from innate reward alone, so no learnt reinforcer can feed itself.
        commission = int(earned * self.parameters.commission)
        name, about = producer.name, producer.about
        for aide in aides:
            # A topic's response comes with the outcome. Any other cue has come and paid already.
            if aide.role == "learnt-reinforcer" and aide.about is not None:
                if not responded:
                    continue
                self._pay_learnt(producer, aide, 1.0, cause)
            self._ledger.exchange(name, aide.name, commission, about, "commission", cause)

    def reinforce(
        self, payee: Substate, reinforcer: Substate, magnitude: float, cause: int
    ) -> None:
        self._pay_learnt(payee, reinforcer, magnitude, cause)
        self._charge_for_use(reinforcer, "matching", cause)

    def _pay_learnt(
        self, payee: Substate, reinforcer: Substate, magnitude: float, cause: int
    ) -> None:
        amount = units(self.parameters.learnt_reward * self.strength(reinforcer) * magnitude)
        self._ledger.receive(REWARD, payee.name, amount, payee.about, reinforcer.name, cause)

    def shock(self, substate: Substate, surprise: float, cause: int) -> None:
        loss = int(self._wealth[substate.name] * self.parameters.shock * surprise)
        self._ledger.spend(substate.name, PENALTY, loss, substate.about, "shock", cause)

    def balances(self) -> dict[str, int]:
        return dict(self._wealth)

    def save(self) -> dict[str, Any]:
        wealth = {name: self._wealth[name] for name in self._abouts}
        provision = self._wealth.get(PROVISION, 0)
        return {"wealth": wealth, "provision": provision} if provision else {"wealth": wealth}

    def load(self, saved: dict[str, Any]) -> None:
        wealth, left = saved["wealth"], _MOST_LOADED
        for name in names(wealth, self._abouts):
            amount = whole(wealth, name, left)
            left -= amount
            self._ledger.settle(name, amount, self._abouts[name], NO_EVENT)
        if "provision" in saved:
            self._ledger.open(PROVISION)
            self._ledger.settle(PROVISION, whole(saved, "provision", left), None, NO_EVENT)
