"""A revision as a Word file whose changes are tracked."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from io import BytesIO
from itertools import count
from typing import Any

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from glossator.drafting.changes import Change

_TAGS = {"added": "w:ins", "removed": "w:del"}
_LINE_END = re.compile(r"\r\n|[\n\r\v\f]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def tracked_word(changes: Iterable[Change], author: str, at: float) -> bytes:
    """Rejecting every change gives the draft, and accepting them the revised text. A line is a paragraph."""
    document = docx.Document()
    when = datetime.fromtimestamp(at, UTC)
    properties = document.core_properties
    properties.author = author = _NOT_XML.sub("", author)[:255]
    properties.comments, properties.created, properties.modified = "", when, when
    numbers = count(1)

    def mark(kind: str) -> Any:
        attributes = {"w:id": str(next(numbers)), "w:author": author, "w:date": f"{when:%Y-%m-%dT%H:%M:%SZ}"}
        return OxmlElement(_TAGS[kind], {qn(name): value for name, value in attributes.items()})

    paragraph = document.add_paragraph()
    for kind, text in changes:
        for number, line in enumerate(_LINE_END.split(text)):
            if number:
                if kind in _TAGS:
                    # Word tracks a line break on the mark that ends the paragraph.
                    paragraph._p.get_or_add_pPr().append(ending := OxmlElement("w:rPr"))
                    ending.append(mark(kind))
                paragraph = document.add_paragraph()
            if not line:
                continue
            run = paragraph.add_run(_NOT_XML.sub("\ufffd", line))._r
            if kind in _TAGS:
                run.addprevious(change := mark(kind))
                change.append(run)
            if kind == "removed":
                for piece in run.findall(qn("w:t")):
                    piece.tag = qn("w:delText")
    document.save(content := BytesIO())
    return content.getvalue()
