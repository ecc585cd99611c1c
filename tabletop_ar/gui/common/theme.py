"""The look of every window, light or dark."""

from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template

from PyQt6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QPalette
from PyQt6.QtWidgets import QApplication, QWidget

_ART = Path(__file__).with_name("art")
# Qt's last resort on Linux is DejaVu Sans, which is so wide that lists lose a fifth of their words.
_NARROWER_FONTS = ("Inter", "Noto Sans", "Cantarell", "Liberation Sans")
_LEAST_POINTS = 10.0


@dataclass(frozen=True)
class Colours:
    """A theme's colours, named for what they are used for."""

    dark: bool
    backdrop: str
    """Behind the table."""
    window: str
    field: str
    raised: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selected: str
    warning: str
    warning_ground: str
    danger: str
    danger_ground: str


DARK = Colours(
    dark=True,
    backdrop="#0e1115",
    window="#181c22",
    field="#11151a",
    raised="#252b34",
    line="#343c48",
    text="#e9edf2",
    muted="#9aa6b4",
    accent="#4fd1ab",
    on_accent="#06231b",
    selected="#1f443d",
    warning="#f5c451",
    warning_ground="#372f19",
    danger="#ff8a7a",
    danger_ground="#44211f",
)
LIGHT = Colours(
    dark=False,
    backdrop="#dde1e6",
    window="#f6f7f9",
    field="#ffffff",
    raised="#e8ebef",
    line="#cbd1d9",
    text="#191e25",
    muted="#586372",
    accent="#09755c",
    on_accent="#ffffff",
    selected="#cdebe1",
    warning="#835a00",
    warning_ground="#fcf0cf",
    danger="#b02a1a",
    danger_ground="#fbdfda",
)


def colours() -> Colours:
    """The colours of the theme in use."""
    application = QApplication.instance()
    return LIGHT if application and application.property("light") else DARK


def apply_theme(dark: bool = True) -> None:
    """Give the whole application the dark or the light theme."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if application.property("light") is (not dark):
        return
    if application.property("light") is None:
        application.setStyle("Fusion")
        application.setFont(_font(application.font()))
    application.setProperty("light", not dark)
    chosen, points = colours(), application.font().pointSizeF()
    application.setPalette(_palette(chosen))
    sizes = {"title_size": f"{points * 1.5:.1f}pt", "large_size": f"{points * 1.2:.1f}pt"}
    sheet = Template((_ART / "style.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(asdict(chosen), art=_ART.as_posix(), **sizes))


def set_role(widget: QWidget, role: str) -> None:
    """Change the look of a widget that is already on show. The roles are in art/style.qss."""
    if widget.property("role") != role and (style := widget.style()):
        widget.setProperty("role", role)
        style.unpolish(widget)
        style.polish(widget)


def _font(font: QFont) -> QFont:
    if QFontInfo(font).family() == "DejaVu Sans":
        installed = QFontDatabase.families()
        font.setFamily(next((name for name in _NARROWER_FONTS if name in installed), font.family()))
    font.setPointSizeF(max(font.pointSizeF(), _LEAST_POINTS))
    return font


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.raised), QColor(chosen.window))
    for colour, roles in (
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (chosen.field, (role.Base,)),
        (chosen.window, (role.AlternateBase,)),
        (chosen.raised, (role.ToolTipBase,)),
        (chosen.selected, (role.Highlight,)),
        (chosen.accent, (role.Link, role.Accent)),
        (chosen.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faint = QColor(chosen.muted)
    faint.setAlpha(140)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faint)
    return palette
