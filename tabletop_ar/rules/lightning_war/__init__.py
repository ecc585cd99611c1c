"""Lightning War's observation rules. They are wholly data: see the file beside this one."""

from importlib.resources import files

from tabletop_ar.rules.tables import system_from_text

LightningWar = system_from_text(
    files(__name__).joinpath("lightning-war.toml").read_text(encoding="utf-8"), "lightning-war"
)
