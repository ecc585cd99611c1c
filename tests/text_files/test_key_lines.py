"""Every key is found on its own line, however the file is laid out."""

import tomllib

import pytest

from tabletop_ar.text_files.key_lines import key_lines

TEXT = '''title = """two
[lines] = 1"""  # [[unit]]
unit = [
  { name = "a, {b}", at = [1.5, 2], Tag-Size = 1979-05-27 07:32:00 },

  { name = 'c # d', extra = { morale = 4.5 }, side = "\\"" },
]
options.fog.depth = 1.5e3
[[table]]
[[table.rows]]
when = 1
[[table]]
[[table.rows]]
[[table.rows]]
"when" = 2
[ "sight" ]
contact = 1'''


@pytest.mark.parametrize(
    ("path", "line"),
    [
        (("unit",), 3),
        (("unit", 0, "tag_size"), 4),
        (("unit", 1), 6),
        (("unit", 1, "extra", 0, "morale"), 6),
        (("unit", 1, "side"), 6),
        (("options", 0, "fog", 0, "depth"), 8),
        (("table", 0, "rows", 0, "when"), 11),
        (("table", 1), 12),
        (("table", 1, "rows", 1, "when"), 15),
        (("sight", 0, "contact"), 17),
        (("lines",), None),
    ],
)
def test_a_key_is_found_on_its_line(path, line):
    assert tomllib.loads(TEXT)
    assert key_lines(TEXT).get(path) == line
