"""The encodings in which editors save users' files."""

import pytest

from quadrille.text import read_text
from support.files import write

WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("text", ["", "sit();", 'say("voilà, 90°");\n', "{ [ (); ] }\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("\ufeff", name) for name in ("utf-8", *WIDE)]
    + [("", name) for name in ("utf-8", "cp1252", *WIDE[:2])],
)
def test_a_short_file_is_read_as_it_was_saved(tmp_path, text, mark, encoding):
    assert read_text(write(tmp_path / "a.cyb", (mark + text).encode(encoding)), 1000) == text
