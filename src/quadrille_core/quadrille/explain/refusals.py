"""Answers "why didn't you ...?" and "should you ...?" by putting recorded facts to the rules."""

from __future__ import annotations

import re

from quadrille.explain.inquiry import Answer, Inquiry, seconds
from quadrille.explain.reasons import accounts, is_verdict, latest, stems, why, why_failed, won
from quadrille.explain.wording import INDENT, action_words, fact_list, failed
from quadrille.language.wording import listed
from quadrille.messages.base import Decision
from quadrille.rules.expressions import Facts
from quadrille.rules.ruleset import Control, Rule, Ruleset
from quadrille.rules.vocabularies.priority import ASK, GIVE_WAY

GO_FIRST = re.compile(r"go\w* (?:first|before|ahead)|(?:tak|hav|get|ask)\w* .*right of way")
YIELD = re.compile(r"giv\w+ way|yield|wait|mak\w+ room|(?:let|allow) \w+ ")
VAGUE = stems("change switch start begin use go be gait level")


def why_not(inquiry: Inquiry, words: str) -> Answer:
    if GO_FIRST.match(words) or YIELD.match(words):
        return _other_verdict(inquiry, words, should=False)
    if re.match(r"arriv|finish|get (?:there|to)|succeed|complet|obey|do (?:it|that)", words):
        return why_failed(inquiry)
    if re.fullmatch(r"(?:mov|go|walk)\w*", words) and not _rules_that(inquiry, words):
        return why(inquiry, "stop")
    return _by_the_rules(inquiry, words, should=False)


def should(inquiry: Inquiry, words: str) -> Answer:
    if GO_FIRST.match(words) or YIELD.match(words):
        return _other_verdict(inquiry, words, should=True)
    return _by_the_rules(inquiry, words, should=True)


def why_not_rule(inquiry: Inquiry, name: str) -> Answer:
    wanted = " ".join(name.strip("\"' ").split())
    for rules in inquiry.memory.rulesets(inquiry.time):
        for rule in rules.rules:
            if rule.name.casefold() == wanted:
                return _weigh(inquiry, rules.stem, [rule.name], f'"{rule.name}"', should=False)
    return Answer.unknown(f'I have no rule called "{wanted}".')


def _other_verdict(inquiry: Inquiry, words: str, *, should: bool) -> Answer:
    peers, first = inquiry.peers_in(words), bool(GO_FIRST.match(words))
    verdicts = inquiry.decisions(lambda d: is_verdict(d) and (not peers or d.peers[0] in peers))
    if not verdicts:
        return inquiry.nothing("of a negotiation" + (f" with {listed(peers)}" if peers else ""))
    contrary = [verdict for verdict in verdicts if won(verdict) != first]
    verdict = (contrary if contrary and not should and inquiry.asked_time is None else verdicts)[-1]
    told = accounts(inquiry, [verdict])
    if won(verdict) == first:
        return Answer.of("Yes, by the last verdict." if should else "I did.", *told)
    opening = "No, by the last verdict." if should else ""
    rules = inquiry.memory.rules(verdict.ruleset, verdict.t)
    if rules is None:
        return Answer.of(opening, *told)
    last = next((rule.index for rule in rules.rules if rule.name == verdict.rule), len(rules.rules))
    action, peer = ASK if first else GIVE_WAY, verdict.peers[0]
    favouring = [rule for rule in rules.rules if action in _consequence(rule).casefold()]
    earlier = [rule for rule in favouring if rule.index <= last]
    lines = [
        failed(rules, rule, unmet, peer)
        for rule in earlier or favouring
        if _can_weigh(rules, rule, verdict.facts)
        and (unmet := rules.why_not(rule.name, verdict.facts))
    ]
    outcome = "sent me first" if first else "made me give way"
    heading = f"The rules that could have {outcome} did not hold:"
    return Answer.of(opening, *told, heading if lines else "", *lines)


def _by_the_rules(inquiry: Inquiry, words: str, *, should: bool) -> Answer:
    if not (found := _rules_that(inquiry, words)):
        return Answer.unknown(f'none of my rules would make me "{words}".')
    used = [stem for stem in found if inquiry.decisions(lambda d, s=stem: d.ruleset == s)]  # type: ignore[misc]
    stem = (used or list(found))[0]
    return _weigh(inquiry, stem, found[stem], f'"{words}"', should=should)


def _rules_that(inquiry: Inquiry, words: str) -> dict[str, list[str]]:
    """By ruleset, the rules whose actions hold those words. The gaits come first."""
    wanted, found = stems(words) - VAGUE, {}
    for rules in sorted(
        inquiry.memory.rulesets(inquiry.time), key=lambda r: r.stem != "locomotion"
    ):
        names = [r.name for r in rules.rules if wanted and wanted <= stems(_consequence(r))]
        if names:
            found[rules.stem] = names
    return found


def _weigh(inquiry: Inquiry, stem: str, names: list[str], what: str, *, should: bool) -> Answer:
    made = latest(inquiry.decisions(lambda d: d.ruleset.lower() == stem.lower()))
    rules = inquiry.memory.rules(stem, inquiry.time)
    if not made or rules is None:
        return inquiry.nothing(f"of the facts that the {stem} rules would need for {what}")
    if fired := [decision for decision in made if decision.rule in names]:
        return Answer.of("Yes." if should else "I did.", *accounts(inquiry, fired))
    facts = {name: value for decision in made for name, value in decision.facts.items()}
    lines = [_held_back(rules, rules.rule(name), facts, made[0]) for name in names]
    doing = listed(action_words(decision) for decision in made)
    return Answer.of(
        f"{'No. ' if should else ''}My {stem} rules last chose to {doing}. "
        f"On the facts of that moment, {seconds(made[0].t)}:",
        *lines,
        *accounts(inquiry, made),
    )


def _held_back(rules: Ruleset, rule: Rule, facts: Facts, made: Decision) -> str:
    peer = made.peers[0] if made.peers else "the peer"
    named = f'{INDENT}"{rule.name}" ({rules.file}:{rule.line})'
    if not _can_weigh(rules, rule, facts):
        missing = [name for name in rule.condition.reads if name not in facts]
        return f"{named} depends on {listed(missing)}, which I did not record."
    if unmet := rules.why_not(rule.name, facts):
        return failed(rules, rule, unmet, peer)
    known = rules.working_memory(facts, {})
    held = fact_list({name: known[name] for name in rule.condition.reads}, rules, peer)
    overtaken = f', but "{made.rule}" came first' if rules.control is Control.FIRST_MATCH else ""
    return f"{named} held ({held}){overtaken}."


def _can_weigh(rules: Ruleset, rule: Rule, facts: Facts) -> bool:
    return rules.working_memory(facts, {}).keys() >= {*rule.condition.reads}


def _consequence(rule: Rule) -> str:
    return re.split(r"\bUNTIL\b", re.split(r"\bTHEN\b", rule.text, flags=re.I)[-1], flags=re.I)[0]
