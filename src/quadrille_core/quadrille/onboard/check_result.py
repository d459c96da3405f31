"""What a check of a real robot finds, apart so that the live commands need no heavy import."""

from dataclasses import dataclass
from enum import IntEnum


class Severity(IntEnum):
    """How bad a Check's finding is, as in diagnostic_msgs. An error prevents arming."""

    OK = 0
    WARNING = 1
    ERROR = 2


@dataclass(frozen=True, slots=True)
class Check:
    """One finding about a real robot, with its severity and its remedy."""

    name: str
    severity: Severity
    finding: str
    remedy: str = ""
