"""Writes what the robots said as one sound file, on the run's own clock."""

from __future__ import annotations

import sys
import wave
from pathlib import Path

import numpy as np

from quadrille.choreography.voice import utter
from quadrille.messages.base import Decision, Message
from quadrille.stage.observer import Observer
from quadrille.stage.recorder import writing
from quadrille.stage.result import RunResult
from quadrille.stage.run import Run

FILE = "speech.wav"
LONGEST_SILENCE = 60.0  # s; a longer one is cut to this, or a long run would fill the disk


class Soundtrack(Observer):
    """Writes speech.wav from the decisions to speak, which espeak-ng sounds the same each time."""

    def __init__(self, out: Path | None) -> None:
        self._out, self._warned = out, False
        self._said: list[tuple[float, str]] = []

    def on_message(self, run: Run, robot: str, message: Message) -> None:
        if isinstance(message, Decision) and message.ruleset == "speech":
            if "problem" not in message.facts:
                self._said.append((message.t, str(message.facts.get("text", ""))))
            elif not self._warned:
                self._warned = True
                print(message.facts["problem"], file=sys.stderr)

    def on_end(self, result: RunResult) -> None:
        sounds = (
            {text: utter(text) for text in {text for _, text in self._said}} if self._out else {}
        )
        rate = max((utterance.rate for utterance in sounds.values()), default=0)
        if self._out is None or not rate:
            return
        with writing(self._out), wave.open(str(self._out / FILE), "wb") as file:
            file.setparams((1, 2, rate, 0, "NONE", ""))
            written, sounding = 0, np.zeros(0)
            for time, text in sorted(self._said):
                count = round(time * rate) - written
                silence = np.clip(count - len(sounding), 0, round(LONGEST_SILENCE * rate))
                file.writeframes(_samples(np.pad(sounding[:count], (0, silence))))
                written, sounding, sound = written + count, sounding[count:], sounds[text].sound
                if sound is not None:
                    sounding = np.pad(sounding, (0, max(len(sound) - len(sounding), 0)))
                    sounding[: len(sound)] += sound
            file.writeframes(_samples(sounding))


def _samples(sound: np.typing.NDArray[np.float64]) -> bytes:
    return np.clip(sound, -32768, 32767).astype("<i2").tobytes()
