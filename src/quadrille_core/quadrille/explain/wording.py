"""Puts one decision into words: what was done, by which rule, on which facts, and with whom."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Mapping

from quadrille.errors import InputError
from quadrille.explain.inquiry import seconds
from quadrille.language.wording import listed
from quadrille.messages.base import Decision, FactValue
from quadrille.rules.library import vocabulary_of
from quadrille.rules.ruleset import Rule, Ruleset, Unmet
from quadrille.rules.vocabulary import ActionType, Choice, Kind, Quantity

INDENT = "  "
VERDICT_FACTS = ("winner", "speaker", "passed", "knot")

# By mechanism, and action or rule. Any other, or one that lacks a fact, is worded from its fields.
SENTENCES = {
    ("priority", "give way"): "I gave way to {peers}",
    ("priority", "take the right of way"): "I took the right of way over {peers}",
    ("route", "take a new route"): "I took the cheapest route to ({goal_x:g}, {goal_y:g}): "
    "{length:.1f} m, about {time:.0f} s. The occasion: {why}",
    ("route", "revise the route"): "I revised my route to let {peers} pass, "
    "which cost me {delay:.1f} s",
    ("route", "revise the route to wait aside"): "I revised my route to wait aside "
    "and let {peers} pass",
    ("route", "wait"): "I waited, for up to {patience:.0f} s, because I had no way: {why}",
    ("route", "give up"): "I gave up, because I had no way: {why}",
    ("route", "keep out"): "I began to keep out of {zone}, because it was closed",
    ("route", "forget it"): "I forgot {what}, which a peer had found, because it has gone",
    ("route", "use it"): "I began to use {zone} again, because it was opened",
    ("guard", "stop"): "I stopped, because the ground ahead was not cleared of {blocker}",
    ("guard", "keep off its last claim"): "I counted {peers} as lost after {silence:.1f} s of "
    "silence, and kept off the ground that it last claimed",
    ("guard", "feel its way"): "I slowed to {speed:.2f} m/s, since my sensor cannot see that way",
    ("guard", "trust its claims"): "I heard {peers} again, and trusted its claims",
    ("people", "stop"): "I stopped, because {who} was in the way",
    ("people", "give way"): "I gave way to {who}",
    ("people", "step aside"): "I stepped aside for {who}",
    ("knot", "stand for a joint plan"): "I stood still for a joint plan with {peers}, led by "
    "{leader}, because no two of us could clear the way",
    ("knot", "follow it"): "I followed {leader}'s joint plan with {peers}, in {legs:g} legs",
    ("knot", "keep its turn"): "I took my turn in a crowd of {members:g}, by a plan that "
    "{leader} made and ranked by the priority rules",
    ("knot", "wait its turn"): "I waited for {peers} to go first, as {leader}'s joint plan has it",
    ("knot", "give up"): "I gave up, because {leader} found no joint plan that reaches my goal",
    ("rounds", "take the point"): "I took {point} in the {round} round, with a bid of {bid:.0f} s",
    ("rounds", "leave the point"): "I left {point} in the {round} round to {peers}",
    ("rounds", "finding"): "I recorded a finding at {point}: {result}",
    ("rounds", "tally"): "I counted {done:g} of {points:g} points done "
    "in round {number:g} of {round}",
    ("limb", "follow it"): "I moved my {limb} leg along a path that {planner} planned",
    ("speech", "say"): 'I said "{text}"',
    ("rules", "use the new rules"): "I took up the rules that were saved in {file}",
    ("plan", "step_done"): 'I finished the step "{step}" of my order "{order}"',
    ("plan", "step_failed"): 'the step "{step}" of my order "{order}" failed: {reason}',
    ("plan", "step_cancelled"): 'I broke off the step "{step}" of my order "{order}"',
    ("executor", "fail_order"): 'I failed the order "{order}": {reason}',
    ("executor", "refuse_order"): 'I refused the order "{order}": {reason}',
}


def headline(decision: Decision) -> str:
    """What was decided, as a sentence in the first person with no full stop."""
    return _sentence(decision)[0]


def account(decision: Decision, rules: Ruleset | None) -> str:
    """The headline, and under it the rule and the facts. `rules` are those then in force."""
    sentence, told = _sentence(decision)
    rule = rule_of(decision, rules)
    peer = decision.peers[0] if decision.peers else "the peer"
    facts = {
        name: value
        for name, value in decision.facts.items()
        if (name in _reads(decision, rule) if rule else name not in told) and value != ""
    }
    lines = [f"Rule: {source(decision)}"]
    if rule is not None:
        lines.append(INDENT + rule.text)
    if decision.ruleset == "priority":
        lines += _verdict(decision, peer)
        facts = {name: value for name, value in facts.items() if name not in VERDICT_FACTS}
    if facts:
        lines.append(f"Facts: {fact_list(facts, rules, peer)}.")
    return "\n".join([f"At {seconds(decision.t)} {sentence}.", *(INDENT + line for line in lines)])


def source(decision: Decision) -> str:
    if decision.file:
        return f'"{decision.rule}" ({decision.file}:{decision.line})'
    return f'"{decision.rule}" (built into the {decision.ruleset} software, not a rule file)'


def rule_of(decision: Decision, rules: Ruleset | None) -> Rule | None:
    try:
        return rules.rule(decision.rule) if rules and decision.file else None
    except InputError:
        return None


def failed(rules: Ruleset, rule: Rule, unmet: Iterable[Unmet], peer: str = "the peer") -> str:
    needs = (
        f"{u.condition}, but {fact_list(u.facts, rules, peer)}" if u.facts else u.condition
        for u in unmet
    )
    return f'{INDENT}"{rule.name}" ({rules.file}:{rule.line}) needs {"; and ".join(needs)}.'


def fact_list(facts: Mapping[str, FactValue], rules: Ruleset | None, peer: str) -> str:
    kinds = {fact.name: fact.kind for fact in rules.vocabulary.facts} if rules else {}
    words = []
    for name, value in facts.items():
        owner, _, rest = name.partition(".")
        said = {"my": f"my {rest}", "peer": f"{peer}'s {rest}"}.get(owner, name) if rest else name
        words.append(f"{said} = {_value(value)}{_unit(kinds.get(name))}")
    return ", ".join(words)


def action_words(decision: Decision) -> str:
    """For "activate with skill = trot, least = 0, most = 0.6", "activate trot (most = 0.6 m/s)"."""
    vocabulary = vocabulary_of(decision.ruleset) if decision.file else None
    words = decision.action if " " in decision.action else decision.action.replace("_", " ")
    for kind in vocabulary.actions if vocabulary else ():
        pattern = rf"\b{re.escape(kind.name)} with (\w+ = .*?)(?= and | until |$)"
        words = re.sub(pattern, functools.partial(_with_arguments, kind), words)
    return words


def _with_arguments(kind: ActionType, match: re.Match[str]) -> str:
    """Without those that have their defaults."""
    given, name, rest = dict(re.findall(r"(\w+) = ([^,]*)", match[1])), kind.name, []
    for index, parameter in enumerate(kind.parameters):
        value, default = given.get(parameter.name), parameter.default
        if value and index == 0 and isinstance(parameter.kind, Choice):
            name += f" {value}"
        elif value and (default is None or value != _value(default)):
            rest.append(f"{parameter.name} = {value}{_unit(parameter.kind)}")
    return f"{name} ({', '.join(rest)})" if rest else name


def _unit(kind: Kind | None) -> str:
    return f" {kind.unit}" if isinstance(kind, Quantity) and kind.unit else ""


def _sentence(decision: Decision) -> tuple[str, set[str]]:
    """With the names of the facts that it tells."""
    peers = listed(decision.peers)
    by_rule = SENTENCES.get((decision.ruleset, decision.rule), "")
    template = SENTENCES.get((decision.ruleset, decision.action), by_rule)
    told = set(re.findall(r"{(\w+)", template))
    if template and (peers or "peers" not in told):
        try:
            return template.format_map({**decision.facts, "peers": peers}).rstrip("."), told
        except (KeyError, ValueError):
            pass
    action = action_words(decision) or "do nothing"
    unnamed = listed(peer for peer in decision.peers if peer not in action.split())
    unnamed = unnamed or str(decision.facts.get("who", ""))
    return f"I decided to {action}{f', with regard to {unnamed}' if unnamed else ''}", {"who"}


def _reads(decision: Decision, rule: Rule) -> set[str]:
    """The facts that the rule names, from this robot's side even if it fired for the peer."""
    if decision.facts.get("speaker", decision.robot) == decision.robot:
        return set(rule.reads)
    other = {"my": "peer", "peer": "my"}
    parts = (name.partition(".") for name in rule.reads)
    return {other.get(owner, owner) + dot + rest for owner, dot, rest in parts}


def _verdict(decision: Decision, peer: str) -> list[str]:
    facts, lines = decision.facts, []
    if facts.get("speaker") == peer:
        lines.append(f'It fired for {peer}, so its "my" is {peer} and its "peer" is me.')
    if facts.get("passed"):
        winner, loser = (peer, "me") if facts.get("winner") == peer else ("me", peer)
        lines.append(
            f"That favoured {loser}, but there was no other way for {winner}, "
            f"so the right of way passed to {winner}."
        )
    if facts.get("knot"):
        lines.append("Neither of us had another way.")
    return lines


def _value(value: FactValue) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{round(value, 3) + 0.0:g}" if isinstance(value, float) else str(value)
