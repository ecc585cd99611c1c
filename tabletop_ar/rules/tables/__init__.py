"""Rule systems that are defined by a rules file, with no Python. `part.py` says how they are put together."""

from functools import lru_cache

from tabletop_ar.rules.tables.reading import read_rules_file
from tabletop_ar.rules.tables.system import TableSystem


@lru_cache(maxsize=8)
def system_from_text(text: str, file_name: str) -> type[TableSystem]:
    """The rule system that a rules file defines, as a class like any other system's."""
    loaded = read_rules_file(text, file_name)

    class Loaded(TableSystem):
        file, source_text = loaded, text
        name, title, metres_per_inch = loaded.name, loaded.title, loaded.metres_per_inch
        unit_types, statuses, option_fields = loaded.types, loaded.statuses, loaded.options
        actions = tuple(action for part in loaded.parts for action in part.actions())
        unit_fields = tuple(key for part in loaded.parts for key in part.unit_fields())

    return Loaded
