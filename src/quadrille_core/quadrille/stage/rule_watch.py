"""Puts a rule file into force when it is saved while the fleet runs."""

from __future__ import annotations

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from quadrille.errors import InputError
from quadrille.explain.rule_files import rule_texts
from quadrille.messages.console import RuleText
from quadrille.rules.library import MAX_BYTES, parse_ruleset, ruleset_files
from quadrille.stage.observer import Observer
from quadrille.stage.result import RunResult
from quadrille.text import read_text

if TYPE_CHECKING:
    from quadrille.stage.run import Run

PERIOD = 0.25  # s of wall time between looks


class RuleWatch(Observer):
    """The watcher of rule files that are edited while a fleet runs.

    A change counts once two looks agree, so a file that is half written is never judged.
    """

    def __init__(self, report: Callable[[str], None]) -> None:
        self.problems: dict[str, str] = {}  # by stem: why its file is not in force
        self.confirmed = (0, "")  # how many good edits there have been, and a word on the last
        self._report, self._ended = report, threading.Event()

    def on_start(self, run: Run) -> None:
        self._run = run
        self.in_force = {Path(s.file).stem.lower(): s for s in rule_texts(run.options.rules_dir)}
        self._seen: dict[str, RuleText | str] = dict(self.in_force)
        self._judged = dict(self._seen)
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def on_end(self, result: RunResult) -> None:
        self._ended.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._ended.wait(PERIOD):
            before, self._seen = self._seen, self._look()
            for stem, found in self._seen.items():
                if found == before.get(stem) and found != self._judged.get(stem):
                    self._judged[stem] = found
                    self._judge(stem, found)
            for stem in self._judged.keys() - self._seen.keys() - before.keys():
                del self._judged[stem]  # a misnamed file has gone
                self.problems.pop(stem, None)

    def _look(self) -> dict[str, RuleText | str]:
        """Each ruleset's file, or why it cannot be read."""
        try:
            files = ruleset_files(self._run.options.rules_dir)
        except InputError as error:
            return dict.fromkeys(self.in_force, str(error))
        found: dict[str, RuleText | str] = {}
        for stem, path in files.items():
            try:
                found[stem] = RuleText(str(path), read_text(path, MAX_BYTES))
            except InputError as error:
                found[stem] = str(error)
        return found

    def _judge(self, stem: str, found: RuleText | str) -> None:
        try:
            if isinstance(found, str):
                raise InputError(found)
            parse_ruleset(found.text, Path(found.file))
        except InputError as error:
            problem = f"{error} The old rules stay in force."
            if problem not in self.problems.values():
                self._report(problem)
            self.problems[stem] = problem
            return
        self.problems.pop(stem, None)
        if found != self.in_force.get(stem):
            self.in_force[stem] = found
            self._run.announce(found)
            word = f"{Path(found.file).name}: the new rules are in force."
            self.confirmed = (self.confirmed[0] + 1, word)
            self._report(f"{found.file}: the new rules are in force.")
