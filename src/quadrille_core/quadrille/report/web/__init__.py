"""Builds a page that stands alone, from its own three files and those that all pages share."""

from __future__ import annotations

import base64
import hashlib
import json
import re
import zlib
from pathlib import Path

SHARED = Path(__file__).parent
SHARED_SCRIPTS = ("common.js", "painter.js", "overlays.js", "labels.js", "view.js")


def build_page(folder: Path, name: str, data: object) -> str:
    """From NAME.html, NAME.css and every NAME*.js. Its policy lets only that script run.

    `data` goes in as compressed JSON, so nothing in it can be taken for markup.
    """
    scripts = [*(SHARED / file for file in SHARED_SCRIPTS), *sorted(folder.glob(f"{name}*.js"))]
    script = "".join(map(_read, scripts)) + "start();\n"
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    packed = zlib.compress(json.dumps(data, default=lambda scalar: scalar.item()).encode(), 4)
    parts = {
        "policy": f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'",
        "style": _read(SHARED / "common.css") + _read(folder / f"{name}.css"),
        "body": _read(folder / f"{name}.html"),
        "data": base64.b64encode(packed).decode(),
        "script": script,
    }
    return re.sub(r"{{(\w+)}}", lambda slot: parts[slot[1]], _read(SHARED / "common.html"))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
