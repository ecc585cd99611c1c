"""Writing pages as a vector PDF, or one drawing as SVG."""

import html
import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tabletop_ar.documents.sheets.drawing import DASHES, PageDrawing, PageShape, PageText
from tabletop_ar.documents.sheets.text_layout import PICTURE_SIZE, font_runs, text_width, width_in_ems
from tabletop_ar.overlay.render.fonts import Font
from tabletop_ar.problems import Problem
from tabletop_ar.whole_file import whole_file

_NON_ZERO_WINDING = 1
_ASCENT, _DESCENT = 1.0, 0.35
"""Of text drawn as a picture, in ems."""


def save_pages(pages: Sequence[PageDrawing], file: Path, title: str) -> None:
    """Save pages as a PDF that prints at true size."""
    _write(file, ".pdf", _pdf(pages, title))


def save_drawing(sketch: PageDrawing, file: Path, title: str) -> None:
    """Save one drawing as PDF or SVG, by the file's ending."""
    if file.suffix.casefold() == ".pdf":
        save_pages([sketch], file, title)
    else:
        _write(file, ".svg", _svg(sketch, title).encode())


def _write(file: Path, suffix: str, data: bytes) -> None:
    """Write a file, only with the right suffix, so that a slip of the keys cannot overwrite a scenario."""
    if file.suffix.casefold() != suffix:
        raise Problem(f"{file}: that is the name of another kind of file. End its name with {suffix}.")
    with whole_file(file) as draft:
        draft.write_bytes(data)


def _pdf(pages: Sequence[PageDrawing], title: str) -> bytes:
    data = io.BytesIO()
    canvas = Canvas(data, invariant=True)
    canvas.setTitle(title)
    canvas.setAuthor("")
    canvas.setCreator("tabletop-ar")
    canvas.setViewerPreference("PrintScaling", "None")
    for page in pages:
        canvas.setPageSize((page.size[0] * mm, page.size[1] * mm))
        canvas.scale(mm, mm)
        for mark in page.marks:
            canvas.saveState()
            if isinstance(mark, PageShape):
                _draw_shape(canvas, mark)
            else:
                _draw_words(canvas, mark)
            canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def _draw_shape(canvas: Canvas, shape: PageShape) -> None:
    outline = canvas.beginPath()
    for first, *rest in shape.paths:
        outline.moveTo(*first)
        for point in rest:
            outline.lineTo(*point)
    if shape.fill:
        canvas.setFillColor(shape.fill)
    if shape.line:
        canvas.setStrokeColor(shape.line)
        canvas.setLineWidth(shape.width)
        canvas.setDash(list(DASHES) if shape.dashed else [])
    canvas.drawPath(outline, stroke=bool(shape.line), fill=bool(shape.fill), fillMode=_NON_ZERO_WINDING)


def _draw_words(canvas: Canvas, words: PageText) -> None:
    canvas.translate(*words.at)
    canvas.rotate(words.angle)
    canvas.setFillColor(words.colour)
    x = -words.align * text_width(words.text, words.size)
    for part, font in font_runs(words.text):
        width = width_in_ems(part, font) * words.size
        if isinstance(font, str):
            canvas.setFont(font, words.size)
            canvas.drawString(x, 0, part)
        elif width:
            picture = ImageReader(_picture(part, font))
            canvas.drawImage(
                picture, x, -_DESCENT * words.size, width, (_ASCENT + _DESCENT) * words.size, "auto"
            )
        x += width


def _picture(text: str, font: Font) -> Image.Image:
    size = (round(font.getlength(text)) + 1, round((_ASCENT + _DESCENT) * PICTURE_SIZE))
    picture = Image.new("RGBA", size)
    ImageDraw.Draw(picture).text((0, _ASCENT * PICTURE_SIZE), text, "black", font, anchor="ls")
    return picture


def _svg(sketch: PageDrawing, title: str) -> str:
    width, height = sketch.size
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}mm" height="{height:g}mm" '
        f'viewBox="0 0 {width:g} {height:g}" stroke="none" font-family="Helvetica, Arial, sans-serif">',
        f"<title>{html.escape(title)}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for mark in sketch.marks:
        if isinstance(mark, PageShape):
            data = " ".join(
                "M" + " ".join(f"{x:.2f},{height - y:.2f}" for x, y in each) for each in mark.paths
            )
            dashes = f' stroke-dasharray="{DASHES[0]} {DASHES[1]}"' if mark.dashed else ""
            stroke = f' stroke="{mark.line}" stroke-width="{mark.width:g}"{dashes}' if mark.line else ""
            lines.append(f'<path d="{data}" fill="{mark.fill or "none"}"{stroke}/>')
        else:
            anchor = ("start", "middle", "end")[round(2 * mark.align)]
            x, y = mark.at
            lines.append(
                f'<text transform="translate({x:.2f} {height - y:.2f}) rotate({-mark.angle:g})" '
                f'font-size="{mark.size:.2f}" text-anchor="{anchor}" fill="{mark.colour}">'
                f"{html.escape(mark.text)}</text>"
            )
    return "\n".join([*lines, "</svg>\n"])
