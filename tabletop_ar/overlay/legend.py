"""The key to the overlay, in words."""

LEGEND = (
    ("Outline round several bases", "A detachment, with its strength. Yellow: all of it is spotted."),
    ("Orange ring on a dotted line", "A straggler: it is out of its detachment's coherency."),
    (
        "Sign on a base",
        "Its type: a cross for infantry, an oval for armour, a dot for a gun, a slash for cavalry.",
    ),
    ("Blue or pink badge", "A status or a counter. A dot of that colour shows which model has it."),
    ("Ring round a base", "Spotted by an enemy. Dashed: only a close call decides it."),
    ("Triangle, dot, diamond or square on a base", "Its front. Each side has a shape as well as a colour."),
    ("Line with one arrowhead", "One-way: it points at the unit that is seen, in the observer's colour."),
    ("Thick line with two arrowheads", "Each sees the other."),
    ("Dashed line", "A close call: the camera's error could change the verdict."),
    ("Dotted line", "Stale, or with a cross at its end, not spotted."),
    ("Line that stops at a cross", "Blocked by terrain at that place."),
    ("Dashed base", "Held: the camera cannot see its tag, so it stays where it was."),
    ("Dotted base", "Hidden: the enemy knows nothing of it."),
    ("Hollow base", "In a side's window: an enemy that stands in the open but is unspotted."),
    ("Base with a question mark", "A Blind."),
    ("Dotted circle with a diamond", "Where an enemy was last seen."),
    ("Rings inside a hill", "Its slope. The innermost ring is the edge of its flat top."),
    ("Broad pale arrow", "The move since the turn began."),
)
