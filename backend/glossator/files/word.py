"""The text of a Word document as it reads with all tracked changes accepted."""

from collections.abc import Iterator
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.package import OpcPackage
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from glossator.files.limits import MAX_MARKUP_BYTES, parsing, unpack
from glossator_models.errors import InputError

_PARAGRAPH, _TEXT, _ROW, _CELL, _BOX = (qn(f"w:{tag}") for tag in ("p", "t", "tr", "tc", "txbxContent"))
_CHARACTERS = {qn("w:tab"): "\t", qn("w:ptab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n"}
_CHARACTERS[qn("w:noBreakHyphen")] = "-"
_REMOVED = (qn("w:del"), qn("w:moveFrom"))
# Paragraph properties hold tab stops, `rt` is pronunciation, and a fallback repeats its text box.
_SKIPPED = {*_REMOVED, qn("w:pPr"), qn("w:rt")}
_SKIPPED.add("{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_NOTES = {
    qn("w:footnoteReference"): RELATIONSHIP_TYPE.FOOTNOTES,
    qn("w:endnoteReference"): RELATIONSHIP_TYPE.ENDNOTES,
}


def word_text(content: bytes, name: str) -> str:
    """A line per paragraph or table row, then the footnotes and endnotes, each marked as "[1]"."""
    with parsing(name):
        main = OpcPackage.open(unpack(content, name, MAX_MARKUP_BYTES)).main_document_part
        reader = _Reader()
        body = parse_xml(main.blob).find(qn("w:body"))
        if body is None or body.find(f".//{qn('w:altChunk')}") is not None:
            raise InputError(f"{name} keeps its text in an unusual form. Save it in Word as a plain .docx.")
        text = reader.text(body)
        notes = {
            (kind, note.get(qn("w:id"))): note
            for kind in {kind for kind, _ in reader.notes}
            for note in parse_xml(main.part_related_by(_NOTES[kind]).blob)
        }
        cited = list(reader.notes.items())
        return text + "".join(f"\n[{number}] {reader.text(notes[key]).strip()}\n" for key, number in cited)


class _Reader:
    """Walks the XML itself, since python-docx's own text leaves out insertions, notes and form fields."""

    def __init__(self) -> None:
        self.notes: dict[tuple[str, str], int] = {}

    def text(self, element: Any) -> str:
        return "".join(self._pieces(element))

    def _pieces(self, parent: Any) -> Iterator[str]:
        for element in parent:
            tag = element.tag
            if tag == _TEXT:
                yield element.text or ""
            elif tag in _CHARACTERS:
                yield _CHARACTERS[tag]
            elif tag in _NOTES:
                yield f"[{self.notes.setdefault((tag, element.get(qn('w:id'))), len(self.notes) + 1)}]"
            elif tag == _PARAGRAPH:
                yield from self._pieces(element)
                # Deleting the mark that ends a paragraph joins it to the next.
                if not _is_removed(element, f"{qn('w:pPr')}/{qn('w:rPr')}"):
                    yield "\n"
            elif tag == _ROW:
                if not _is_removed(element, qn("w:trPr")):
                    yield self.text(element).removesuffix("\t") + "\n"
            elif tag == _CELL:
                yield self.text(element).rstrip("\n") + "\t"
            elif tag == _BOX:
                yield "\n" + self.text(element)
            elif tag not in _SKIPPED:
                yield from self._pieces(element)


def _is_removed(element: Any, properties: str) -> bool:
    return any(element.find(f"{properties}/{mark}") is not None for mark in _REMOVED)
