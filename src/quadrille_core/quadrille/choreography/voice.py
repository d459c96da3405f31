"""Turns text into sound and timed phonemes, with espeak-ng. The text goes to its standard input."""

from __future__ import annotations

import re
import shutil
import subprocess
import tempfile
import wave
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from quadrille.choreography.settings import settings
from quadrille.geometry import Array

PROGRAM = "espeak-ng"
MISSING = (
    f"{PROGRAM} is not installed, so speech has no sound and its timing is estimated. "
    f"On Debian or Ubuntu: sudo apt install {PROGRAM}"
)
WINDOW = 0.01  # s over which loudness is measured
SILENT = 0.004  # of the greatest loudness
VOWELS = "aeiouyæɐɑɒɔəɚɛɜɪᵻʊʌøœɘɤɨɯɵɶʉʏ"
STRESS = "ˈˌ"
PAUSE = 0.25  # s between clauses, when estimated
LETTERS_A_WORD = 5.0

Sound = NDArray[np.int16]


@dataclass(frozen=True)
class Phoneme:
    """One sound of speech, with its start and end in seconds."""

    symbol: str  # in the International Phonetic Alphabet, or a letter if it is estimated
    start: float
    end: float

    @property
    def is_vowel(self) -> bool:
        return self.symbol.lstrip(STRESS)[:1] in VOWELS

    @property
    def is_stressed(self) -> bool:
        return self.symbol[0] == STRESS[0]


@dataclass(frozen=True, eq=False)
class Utterance:
    """A spoken text: its timed phonemes, its loudness and, if there is one, its sound."""

    phonemes: tuple[Phoneme, ...]
    loudness: Array  # 0 to 1, for each WINDOW
    sound: Sound | None = None
    rate: int = 0  # samples a second
    problem: str = ""  # why there is no sound

    @property
    def duration(self) -> float:
        return len(self.loudness) * WINDOW


def utter(text: str) -> Utterance:
    if (program := shutil.which(PROGRAM)) is None:
        return _estimated(text, MISSING)
    try:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "speech.wav")
            spelt = subprocess.run(
                [*_command(program), "--ipa", "--sep=_", "-w", file],
                input=_plain(text),
                capture_output=True,
                timeout=settings().speech.timeout,
                check=True,
            ).stdout.decode(errors="replace")
            with wave.open(str(file)) as recording:
                rate = recording.getframerate()
                frames = recording.readframes(recording.getnframes())
    except (OSError, EOFError, subprocess.SubprocessError, wave.Error) as error:
        return _estimated(text, f"{PROGRAM} failed, so there is no sound: {type(error).__name__}")
    sound = np.frombuffer(frames, np.int16)
    loudness = _loudness(sound, rate)
    lines = (re.findall(r"[^\s_]+", re.sub(r"\(\w+\)", "", line)) for line in spelt.splitlines())
    clauses = [line for line in lines if line]
    return Utterance(_timed(clauses, loudness), loudness, sound, rate)


def play(text: str) -> None:
    """Starts sounding it on this computer, and does not wait."""
    if (program := shutil.which(PROGRAM)) is not None:
        with tempfile.TemporaryFile() as words:
            words.write(_plain(text))
            words.seek(0)
            subprocess.Popen(_command(program), stdin=words, stderr=subprocess.DEVNULL)


def _command(program: str) -> list[str]:
    speech = settings().speech
    return [program, "--stdin", "-b", "1", "-v", speech.voice, "-s", str(speech.words_per_minute)]


def _plain(text: str) -> bytes:
    """Without what espeak-ng would take as a command, or as phonemes of its own."""
    return re.sub(r"[\x00-\x1f\[\]]", " ", text).encode(errors="replace") + b"\n"


def _loudness(sound: Sound, rate: int) -> Array:
    if not len(sound):
        return np.zeros(1)
    edges = np.arange(0, len(sound), rate * WINDOW).astype(int)
    level = np.sqrt(np.add.reduceat(np.square(sound, dtype=float), edges))
    return np.asarray(level / max(level.max(), 1.0))


def _length(symbol: str) -> float:
    """Against a plain consonant's. Long and stressed vowels take the most."""
    core = symbol.lstrip(STRESS)
    if core[:1] not in VOWELS:
        return 1.0
    return 0.8 + 0.7 * (len(core) > 1) + 0.4 * (symbol[0] == STRESS[0])


def _timed(clauses: list[list[str]], loudness: Array) -> tuple[Phoneme, ...]:
    """The longest silences part the clauses, and each one's phonemes share its time by length."""
    voiced = np.flatnonzero(loudness > SILENT)
    if not (clauses and len(voiced)):
        return ()
    if len(voiced) < len(clauses):
        clauses = [[symbol for clause in clauses for symbol in clause]]
    breaks = np.sort(np.argsort(-np.diff(voiced), kind="stable")[: len(clauses) - 1])
    starts, ends = voiced[np.r_[0, breaks + 1]], voiced[np.r_[breaks, -1]] + 1
    return tuple(
        phoneme
        for clause, start, end in zip(clauses, starts * WINDOW, ends * WINDOW, strict=True)
        for phoneme in _spread(clause, start, end)
    )


def _spread(symbols: list[str], start: float, end: float) -> list[Phoneme]:
    marks = np.cumsum([0.0, *map(_length, symbols)])
    times = (start + (end - start) * marks / marks[-1]).tolist()
    return list(map(Phoneme, symbols, times, times[1:]))


def _estimated(text: str, problem: str) -> Utterance:
    """Letters stand in for phonemes, and the first vowel of a long word is stressed."""
    letter = 60 / settings().speech.words_per_minute / LETTERS_A_WORD
    phonemes: list[Phoneme] = []
    time = 0.0
    for clause in re.split(r"[.,;:!?]+", text.lower()):
        symbols = []
        for word in re.findall(r"\w+", clause):
            first = next((n for n, char in enumerate(word) if char in VOWELS and len(word) > 2), -1)
            symbols += [STRESS[0] * (n == first) + char for n, char in enumerate(word)]
        if symbols:
            phonemes += _spread(symbols, time, time + letter * len(symbols))
            time = phonemes[-1].end + PAUSE
    loudness = np.zeros(round(time / WINDOW) + 1)
    for phoneme in phonemes:
        span = slice(round(phoneme.start / WINDOW), round(phoneme.end / WINDOW))
        loudness[span] = 0.9 if phoneme.is_vowel else 0.3
    return Utterance(tuple(phonemes), loudness, problem=problem)
