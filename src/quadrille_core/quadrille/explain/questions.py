"""Reads a question in English, and hands it to the reasoning that answers its kind."""

from __future__ import annotations

import re
from collections.abc import Callable

from quadrille.explain import (
    allocation,
    condition,
    findings,
    geometric,
    movers,
    progress,
    reasons,
    refusals,
    semantic,
)
from quadrille.explain.inquiry import Answer, Inquiry, Witness, seconds

LONGEST_QUESTION = 1000  # characters
LATEST_ROUNDING = 0.5  # s by which a time may be past the end of the records

EXAMPLES = (
    "why did you wait?",
    "why did you take this route at 12 s?",
    "who had right of way?",
    "why didn't you go first?",
    "why did you take that order?",
    "should you run now?",
    "what are you doing?",
    "when will you arrive?",
    "what's next?",
    "are you stuck?",
    "who is blocking you?",
    "what's your battery level?",
    "which robot is closest to the dock?",
    "what did you find?",
    "is aisle 3 open?",
    "where is bo?",
    "can you reach (2, 1, 0.1)?",
    "are you holding the wrench?",
    "are you on top of the ramp?",
    "are you stable?",
    "what is moving the wrench?",
    "what is the relationship between you and the wrench?",
)

_TIME = re.compile(
    r"(?:^|,? )(?:at|around) (?:about |around |time |t ?= ?|t )*"
    r"(?:(\d{1,5}):)?(\d{1,9}(?:\.\d*)?|\.\d+) ?(s|secs?|seconds?|min|minutes?)?"
    r"(?: in)?(?:,|$|(?= wh))"
)
_REWRITES = (
    (r"[’`]", "'"),
    (r"\bcan't\b|\bcannot\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"n'?t\b(?<=[ds]n't)|n't\b|(?<=\bdid)nt\b", " not"),
    (r"\b(what|where|who|why|how)'?s\b", r"\1 is"),
    (r"\b(?:u+h+|u+m+|erm?)\b,? ", ""),
    (r"^(?:(?:ok|okay|robot)[, ]+)+", ""),
    (r"^(?:can|could|will|would) you (?=(?:please )?(?:tell me|explain))", ""),
    (r"^(?:(?:please|so|and|hey|tell me|explain(?= \w))[, ]+)+|[, ]+please$", ""),
    (r"(?:,? (?:right now|just now|now|currently|at the moment|earlier|just then))+$", ""),
    (r"^(where|what|why|how far) you (are|were|have|did)\b", r"\1 \2 you"),
    (r"\bam i\b", "are you"),
    (r"^(?:what|which)(?: rule)? (?:made|makes|caused|told) you (?:to )?", "why did you "),
    (r"\bi\b", "you"),
)
_BE = r"(?:are|were|is|was)"
_DO = r"(?:did|do|does|are|were|is|was|have|has|had|would|will|could|can)"

_KINDS: tuple[tuple[str, Callable[..., Answer | None]], ...] = (
    (r"why|why did you do (?:that|this|it)|explain|what (?:did|have) you decided?|what happened"
     r"|what was your (?:last )?decision", reasons.what_was_decided),
    (rf"why {_DO} (?:not )?(?:the )?rule (.+?) (?:not )?(?:fire|apply)", refusals.why_not_rule),
    (rf"why (?:{_DO} not you|{_DO} you not) (?:take|get|win|bid for|bid on) (.+)",
     allocation.why_not_taken),
    (rf"why (?:{_DO} you (?:take|get|win|accept|chosen|picked)|you)(?: for)?( .+|)",
     allocation.why_taken),
    (rf"why (?:you and )?(?:{_DO} )?(?:not )?([\w-]+)(?: not)?(?: instead)?"
     r"(?: (?:take|get|win|chosen|picked)(?: for)?( .+)?)?",
     allocation.why_given),
    (r"what went wrong|why did (?:it|that|\w+ order) .*", reasons.why_failed),
    (rf"why (?:{_DO} not you|{_DO} you not|not) (.+)", refusals.why_not),
    (rf"why (?:{_DO} )?you (?:just )?(?:have to |decide to |choose to )?(.+)", reasons.why),
    (r"why (?:th(?:is|at)|the) (.+)", reasons.why),
    (rf"(?:what|who|whom) {_BE} you (waiting) for", reasons.why),
    (r"who (?:\w+ )*?(?:right[ -]of[ -]way|priority|first|won|gave way|yield\w*)\b(.*)",
     reasons.who_had_the_way),
    (rf"(?:why )?{_DO} (?!you)(\w+) (?:go|get|have) (?:the )?(?:first|right[ -]of[ -]way)",
     reasons.who_had_the_way),
    (rf"{_DO} you (?:have|get) (?:the )?right[ -]of[ -]way(.*)", reasons.who_had_the_way),
    (r"(?:(?:what|how) is )?(?:your |the )?(?:battery|charge|state of charge)"
     r"(?: level| status| percentage| life| at| like| doing)?"
     r"|how much (?:battery|charge|power)(?: life)?(?: do you have| have you(?: got)?| is)?"
     r"(?: left| remaining)?|how (?:full|low|charged) (?:is (?:your|the) battery|are you)"
     r"|is (?:your|the) battery (?:low|full|ok|okay|charged)|are you (?:fully )?charged",
     condition.battery),
    (r"when (?:did you (?:last )?(?:re)?charge|were you (?:last )?charged)(?: last)?",
     condition.last_charge),
    (r"(?:how far|what distance|how many met(?:er|re)s) (?:have|did) you "
     r"(?:walk(?:ed)?|travel(?:l?ed)?|go(?:ne)?|come|cover(?:ed)?)(?: today| so far| in total)?",
     condition.walked),
    (rf"(?:{_BE} you |you )?(?:still )?(?:stuck|blocked|trapped|held up)",
     condition.stuck),
    (rf"(?:(?:who|what|which robot) {_BE}|{_BE} (?:any|some)(?:one|body|thing)) "
     r"(?:blocking (?:you|(?:your|the) (?:way|path|route))|in (?:your|the) (?:way|path)"
     r"|holding you up|stopping you)", condition.blocker),
    (rf"{_BE} (.+?) (?:still )?(?:open|closed|shut)(?: again| yet)?", condition.zone_state),
    (rf"(?:which|what) (?:zones|aisles|areas) {_BE} (?:open|closed)", condition.closed_zones),
    (rf"(?:who|(?:which|what) robot) {_BE} (?:the )?(?:nearest|closest)(?: to)? ?(.*)",
     geometric.nearest_robot),
    (r"what (?:is|comes) (?:up )?(?:next|after (?:this|that)|queued|in (?:your|the) queue)"
     r"|what (?:will|do|are) you (?:do|doing|going to do) (?:next|after (?:this|that))"
     r"|what is your next (?:order|task|job)", progress.upcoming),
    (r"(?:did|have) (?:you|we) (?:finish(?:ed)?|completed?|do|done) (.*\brounds?)(?: yet)?",
     findings.round_finished),
    (r"(?:is|was|how is|how did) (.*\brounds?) (?:done|finished|over|complete|going|go)(?: yet)?",
     findings.round_finished),
    (r"(?:did|have) you (?:finish(?:ed)?|completed?) (.+?)(?: yet)?", progress.finished),
    (r"(?:(?:what|anything) (?:did|have) you (?:find|found|see|seen|read)|did you find anything"
     r"|(?:what (?:are|were) (?:your|the) |any )?findings|what (?:is|was) the reading)"
     r"(?: (?:at|on|in|during) (.+)| today| so far)?", findings.found),
    (r"(?:when (?:will|do|would)|how long (?:until|till|before)) you "
     r"(?:get to|arrive at|reach|be at|are at) (.+)", progress.arrival_at),
    (r"should you (.+)", refusals.should),
    (r"(?:what (?:is|was) )?the relation(?:ship)? (?:between|of) (.+?) (?:and|to) (.+)",
     semantic.relationship),
    (rf"how {_BE} (.+?) (?:related to|and) (.+?)(?: related)?", semantic.relationship),
    (rf"(?:what|who) (?:{_BE} (?:moving|pushing|turning)|moves) (.+)", movers.what_moves),
    (rf"why {_BE} (.+?) (?:moving|turning)", movers.what_moves),
    (rf"what {_BE} you (?:doing|up to)|(?:what is your )?status"
     rf"|{_BE} you (?:done|finished|busy|idle)(?: yet)?", progress.doing),
    (r"when (?:will|do|did|would) you (?:expect to )?(?:arrive|get|be|reach|finish).*"
     r"|how (?:much )?long(?:er)?\b(?!.*\b(?:battery|charge|have you|did you|were you)\b).*"
     r"|(?:what is your )?eta|where are you (?:going|heading)",
     progress.arrival),
    (rf"(?:what )?{_BE} you (?:holding|carrying|gripping) ?(.*)", geometric.holding),
    (r"(?:do|did) you (?:have|hold|carry) (.+)", geometric.holding),
    (r"(?:can|could) you (reach|touch|grasp|grab|grip|pick up) (?:for )?(.+?)"
     r"(?: from here)?((?: (?:with|using) .+)?)", geometric.reach),
    (r"(?:can|could) you use (.+?) to (reach|touch|grasp|grab|grip|pick up) (?:for )?(.+?)"
     r"( and grasp it)?",
     lambda inquiry, limb, verb, what, grasp:
         geometric.reach(inquiry, "grasp" if grasp else verb, what, limb)),
    (rf"{_BE} you (?:now )?(?:standing )?(?:on top of|atop|on|over|at) (.+)", geometric.on_top),
    (rf"{_BE} you (?:statically )?(?:stable|balanced|steady|upright)", geometric.stable),
    (rf"(?:where|how far(?: away)?) {_BE} (?:you from )?(.+?)(?: from you)?", geometric.where),
    (rf"who (?:has|had|{_BE} (?:holding|carrying)) (.+)", geometric.where),
    (rf"{_BE} (.+?) (?:on top of|on|in|inside|at) .+", geometric.where),
)  # fmt: skip


def answer(witness: Witness, question: str) -> Answer:
    """The answer of the first kind of question that matches and has one."""
    text, time = _read(question[:LONGEST_QUESTION], witness.memory.robot.lower())
    for pattern, reason in _KINDS:
        if match := re.fullmatch(pattern, text):
            if time is not None and time > witness.now + LATEST_ROUNDING:
                return Answer.unknown(f"my records end at {seconds(witness.now)}.")
            if found := reason(Inquiry(witness, time), *match.groups()):  # else try the next
                return found
    other = re.match(rf"why {_DO} (?:not )?(\w+) ", text)
    if other and (peers := Inquiry(witness, time).peers_in(other[1])):
        return Answer.unknown(f"I answer only for my own decisions. Ask {peers[0]}.")
    examples = "".join(f"\n  {example}" for example in EXAMPLES)
    text = f"I don't understand that question. I answer ones like these:{examples}"
    return Answer(text, understood=False, known=False)


def _read(question: str, me: str) -> tuple[str, float | None]:
    """The question in a plain form that calls the robot "you", and the time that it asks about."""
    text, time = " ".join(question.casefold().split()).strip("?!. "), None
    text = re.sub(rf"^{me}[,:] ", "", text)
    if match := _TIME.search(text):
        minutes, number, unit = match.groups()
        time = 60 * float(minutes or 0) + float(number) * (60 if unit and unit[0] == "m" else 1)
        text = f"{text[: match.start()]}{text[match.end() :]}".strip("?!., ")
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return re.sub(rf"^((?:\w+ )?(?:{_DO}|should) (?:not )?){me}\b", r"\1you", text), time
