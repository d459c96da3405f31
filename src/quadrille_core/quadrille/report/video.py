"""`--video`: a run as a GIF, or as an MP4 by way of ffmpeg."""

from __future__ import annotations

import math
import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image

from quadrille.errors import InputError
from quadrille.report.film import Film
from quadrille.report.replay import Replay
from quadrille.report.settings import report_settings
from quadrille.stage.result import RunError
from quadrille.stage.stage import Stage

PALETTE_SAMPLES = 6  # pictures from which a GIF's colours are chosen


def check_video(path: Path, out: Path | None) -> None:
    """Checks --video before the run, so that none is wasted. Raises InputError."""
    if path.suffix.lower() not in (".gif", ".mp4") or path.is_dir():
        raise InputError("--video takes a file that ends in .gif or .mp4.", path)
    if path.suffix.lower() == ".mp4" and shutil.which("ffmpeg") is None:
        raise InputError("an MP4 needs ffmpeg on PATH. Install it, or ask for a .gif.", path)
    if out is None:
        raise InputError("a video is made from the records, so --video needs --out too.")
    among_records = path.parent.resolve() == out.resolve()
    if among_records and path.name not in ("run.gif", "run.mp4"):
        raise InputError("among the records, a video is called run.gif or run.mp4.", path)
    if not (among_records or path.parent.is_dir()):
        raise InputError("there is no such folder for the video. Make it first.", path.parent)


def write_video(path: Path, stage: Stage, replay: Replay) -> None:
    """Writes the run in real time, or speeded up by a whole factor if it is long."""
    settings, end = report_settings().video, replay.times[-1]
    step = max(math.ceil(end / settings.longest), 1) / settings.frame_rate
    times = [*np.arange(0.0, end, step).tolist(), end]
    film = Film(stage, replay, settings.size)
    try:
        if path.suffix.lower() == ".gif":
            _write_gif(path, film, times, settings.frame_rate)
        else:
            _write_mp4(path, map(film.picture, times), settings.size, settings.frame_rate)
    except OSError as error:
        raise RunError(f"cannot write {path}: {error.strerror or error}.") from None


def _write_gif(path: Path, film: Film, times: list[float], rate: float) -> None:
    """With one palette and no dithering, each frame holds only what has moved."""
    samples = [np.asarray(film.picture(t)) for t in times[:: len(times) // PALETTE_SAMPLES + 1]]
    palette = Image.fromarray(np.concatenate(samples)).quantize(255, Image.Quantize.MAXCOVERAGE)
    frames = (film.picture(t).quantize(palette=palette, dither=Image.Dither.NONE) for t in times)
    next(frames).save(path, save_all=True, append_images=frames, duration=1000 / rate, loop=0)


def _write_mp4(
    path: Path, pictures: Iterable[Image.Image], size: tuple[int, int], rate: float
) -> None:
    source = f"-f rawvideo -pix_fmt rgb24 -s {size[0]}x{size[1]} -r {rate} -i -"
    command = f"ffmpeg -y -loglevel error {source} -pix_fmt yuv420p -movflags +faststart".split()
    with subprocess.Popen([*command, f"file:{path}"], stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin is not None
        with suppress(BrokenPipeError):
            for picture in pictures:
                encoder.stdin.write(picture.tobytes())
    if encoder.returncode:
        raise RunError(f"ffmpeg could not write {path}. Its error is above.")
