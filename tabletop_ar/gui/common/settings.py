"""What the window remembers from one evening to the next."""

from typing import TypeVar

from PyQt6.QtCore import QByteArray, QSettings

from tabletop_ar.folders import data_folder
from tabletop_ar.table.lengths import LengthUnit

Value = TypeVar("Value", bool, int, str, QByteArray)


class Settings:
    """The user's saved preferences.

    A value that is missing or makes no sense gives the default, so the file can never stop a game.
    """

    def __init__(self) -> None:
        self._store = QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)

    def get(self, key: str, default: Value) -> Value:
        try:
            value: Value = self._store.value(key, default, type(default))
        except TypeError:
            return default
        return value if isinstance(value, type(default)) else default

    def put(self, key: str, value: Value) -> None:
        self._store.setValue(key, value)

    def save(self) -> None:
        self._store.sync()

    @property
    def length_unit(self) -> LengthUnit:
        return "cm" if self.get("length_unit", "in") == "cm" else "in"

    @property
    def dark(self) -> bool:
        return self.get("dark", True)

    @property
    def camera(self) -> str:
        return self.get("camera", "")
