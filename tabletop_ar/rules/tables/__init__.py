"""Spotting systems that are defined by a file of tables, with no Python."""

from functools import lru_cache

from tabletop_ar.rules.tables.orders import actions_of
from tabletop_ar.rules.tables.reading import read_chart
from tabletop_ar.rules.tables.search_key import SEARCH_KEY
from tabletop_ar.rules.tables.system import TableSystem


@lru_cache(maxsize=8)
def system_from_text(text: str, file_name: str) -> type[TableSystem]:
    """The rule system that a rules file defines, as a class like any other system's."""
    loaded = read_chart(text, file_name)

    class Loaded(TableSystem):
        chart = loaded
        source_text = text
        name, title = loaded.name, loaded.title
        unit_types, statuses = loaded.types, loaded.statuses
        option_fields, actions = loaded.options, actions_of(loaded)
        unit_fields = (SEARCH_KEY,) if "search" in loaded.order_names else ()

    return Loaded
