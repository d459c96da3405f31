"""A ruleset that is run again and again, and whose chosen action lasts until its UNTIL holds."""

from __future__ import annotations

from dataclasses import replace

from quadrille.messages.base import Decision, FactValue
from quadrille.rules.expressions import Facts
from quadrille.rules.ruleset import Action, Firing, Ruleset


class Lasting:
    """Runs a ruleset again and again, and keeps its chosen action in force.

    Of the rules that ask for the action `choice`, the earliest wins. One with an UNTIL goes on
    counting until that holds, though its own condition has ceased to.
    """

    def __init__(self, ruleset: Ruleset, choice: str, robot: str) -> None:
        self._ruleset, self._choice, self._robot = ruleset, choice, robot
        self._memory: dict[str, FactValue] = {}
        self._held: list[Firing] = []
        self._rules = ruleset.rules
        self._recorded: set[str] = set()
        self.actions: dict[str, Action] = {}  # in force, by name

    @property
    def revised(self) -> bool:
        """Whether its file has been read afresh since the last run."""
        return self._ruleset.rules is not self._rules

    def restart(self) -> None:
        """Ends whatever lasts. Facts that rules have added stay."""
        self._held, self._recorded = [], set()

    def run(self, now: float, facts: Facts) -> list[Decision]:
        """Updates `actions`, and gives a Decision for each rule that has newly come into force."""
        if self.revised:
            self._rules = self._ruleset.rules
            self.restart()
        fired = self._ruleset.run(facts, self._memory)
        known = self._ruleset.working_memory(facts, self._memory)
        by_rule = {f.index: f for f in self._held if f.until and not f.until.holds(known)}
        by_rule |= {firing.index: firing for firing in fired}
        self.actions, self._held = {}, []
        for _, firing in sorted(by_rule.items()):
            names = {action.name for action in firing.actions}
            if self._choice not in names or self._choice not in self.actions:
                self.actions = {action.name: action for action in firing.actions} | self.actions
                self._held.append(firing)
        new = [firing for firing in self._held if firing.rule not in self._recorded]
        self._recorded = {firing.rule for firing in self._held}
        return [replace(f.decision(now, self._robot), facts=known | dict(f.facts)) for f in new]
