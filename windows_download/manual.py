"""The manual as web pages, since Windows has nothing to read Markdown with."""

import html
import re
import shutil
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

_STYLE = """
body { font: 17px/1.5 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }
a { color: #0b7a5c } img { max-width: 100% } table { border-collapse: collapse }
td, th { border: 1px solid #d3d8de; padding: .3em .6em; text-align: left; vertical-align: top }
pre { padding: .7em; overflow-x: auto } pre, code { background: #f0f2f4 }
"""


def add_manual(checkout: Path, target: Path) -> None:
    """Write the README and the manual, with their pictures, keeping their folders so that links hold."""
    files = [checkout / "README.md", *checkout.glob("docs/**/*"), *checkout.glob("calibration/**/*")]
    for file in filter(Path.is_file, files):
        copy = target / file.relative_to(checkout)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if file.suffix == ".md":
            copy.with_suffix(".html").write_text(page(file.read_text(encoding="utf-8")), encoding="utf-8")
        elif file.suffix not in (".py", ".pyc"):
            shutil.copyfile(file, copy)
    shutil.copyfile(checkout / "LICENSE", target / "LICENSE")


def page(text: str) -> str:
    """One page of Markdown as HTML, with links to the other pages and to their headings."""
    markdown = MarkdownIt("commonmark").enable("table")
    tokens, headings = markdown.parse(text), []
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            headings.append(following.content)
            token.attrSet("id", re.sub(r"[^\w\- ]", "", following.content.lower()).replace(" ", "-"))
    body = markdown.renderer.render(tokens, markdown.options, {})
    body = re.sub(r'(href="[^":]*)\.md(?=["#])', r"\1.html", body)
    title = html.escape(headings[0] if headings else "tabletop-ar")
    return f'<!doctype html>\n<meta charset="utf-8">\n<title>{title}</title>\n<style>{_STYLE}</style>\n{body}'
