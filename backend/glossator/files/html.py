"""The text of a web page as a browser shows it."""

import re
from collections.abc import Mapping

from lxml import etree

from glossator.files.decoding import decode
from glossator.files.limits import MAX_MARKUP_BYTES, check_size
from glossator_models.errors import InputError

MAX_DEPTH = 2000
_UNSEEN = {"title", "script", "style", "template", "noscript", "svg", "select", "iframe", "rt", "rp", "xml"}
_LINES_BEFORE_AND_AFTER = {
    **dict.fromkeys(["div", "li", "tr", "dt", "dd", "caption", "center", "address", "figcaption", "summary"], 1),
    **dict.fromkeys(["section", "article", "header", "footer", "nav", "aside", "main", "form"], 1),
    **dict.fromkeys(["p", "pre", "blockquote", "table", "ul", "ol", "dl", "hr"], 2),
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], 2),
}
_SPACE = re.compile(r"[ \t\n\r\f]+")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_PREFORMATTED = re.compile(r"white-space\s*:\s*pre", re.IGNORECASE)


def html_text(content: bytes, name: str) -> str:
    """Paragraphs are set apart by an empty line and table cells by a tab. Nothing is fetched or run."""
    check_size(len(content), MAX_MARKUP_BYTES, name)
    page = _Page(name)
    # Events rather than a tree: unclosed tags nest deeper than libxml2 builds trees, and it drops the rest.
    parser = etree.HTMLParser(target=page, huge_tree=True)
    parser.feed(decode(content, name) or " ")
    parser.close()
    return "".join(page.pieces)


class _Page:
    """Collects text from the parser's events."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.pieces: list[str] = []
        # Per open element: whether it is hidden, and whether it keeps its white space.
        self.open = [(False, False)]
        self.lines = 0
        self.gap = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self.open) > MAX_DEPTH:
            raise InputError(f"{self.name} nests its tags deeper than the limit of {MAX_DEPTH:,}.")
        hidden, preformatted = self.open[-1]
        style = attributes.get("style", "")
        hidden = hidden or tag in _UNSEEN or "hidden" in attributes or bool(_HIDDEN.search(style))
        self.open.append((hidden, preformatted or tag == "pre" or bool(_PREFORMATTED.search(style))))
        if not hidden:
            self.lines = max(self.lines + (tag == "br"), _LINES_BEFORE_AND_AFTER.get(tag, 0))
            if tag in ("td", "th"):
                self.gap = "\t"

    def end(self, tag: str) -> None:
        hidden, _ = self.open.pop()
        if not hidden:
            self.lines = max(self.lines, _LINES_BEFORE_AND_AFTER.get(tag, 0))

    def data(self, text: str) -> None:
        hidden, preformatted = self.open[-1]
        if hidden:
            return
        if preformatted:
            self._add(text)
            return
        spaced = _SPACE.sub(" ", text)
        if spaced.startswith(" "):
            self.gap = self.gap or " "
        if spaced.strip(" "):
            self._add(spaced.strip(" "))
            self.gap = " " if spaced.endswith(" ") else ""

    def close(self) -> None:
        """The parser insists on this method."""

    def _add(self, text: str) -> None:
        if self.pieces:
            self.pieces.append("\n" * min(self.lines, 2) or self.gap)
        self.pieces.append(text)
        self.lines, self.gap = 0, ""
