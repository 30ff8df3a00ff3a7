"""The text layer of a PDF.

PDFium runs in a child process. It is not safe in threads, and a crafted file can make it use any amount of
time and memory.
"""

import re
from itertools import accumulate, pairwise
from statistics import median_low
from typing import Any

from glossator.files.formats import HAS_PASSWORD
from glossator.files.isolation import answer_parent, read_in_child
from glossator_models.errors import InputError

# Courts stamp a line of real text on scanned pages.
_STAMP_LENGTH = 200
_PARAGRAPH_GAP = 1.3
# PDFium puts a mark in place of such a hyphen and its line break.
_BROKEN_WORD = re.compile(r"(\b\w*|)[\ufffe\x02](?=(\w*))")


def pdf_text(content: bytes, name: str) -> str:
    """The lines as printed, with an empty line where the page leaves a gap."""
    return read_in_child(__name__, content, name)


def _extract(content: bytes) -> str:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise InputError(HAS_PASSWORD) from error
        raise InputError("is damaged, cut short or not a PDF. Download or save it again.") from error
    pages, scanned = [], 0
    for number, page in enumerate(document, 1):
        text = _page_text(page.get_textpage())
        if len(text) < _STAMP_LENGTH and _is_picture(page):
            scanned += 1
            text += f"\n\n[Page {number} is a picture. Its text could not be read.]\n"
        pages.append(text)
        page.close()
    if scanned * 2 > len(pages) or not any(text.strip() for text in pages):
        raise InputError("has no text layer: it is a scan. Run it through OCR (OCRmyPDF, for example) first.")
    return _mend_hyphens("\n".join(pages) + "\n")


def _mend_hyphens(text: str) -> str:
    """A hyphen that ended a line stays ("well-known"), unless the word occurs whole elsewhere."""
    words = set(re.findall(r"\w+", text.lower()))
    return _BROKEN_WORD.sub(lambda word: word[1] + ("" if (word[1] + word[2]).lower() in words else "-"), text)


def _page_text(layer: Any) -> str:
    lines = layer.get_text_range().split("\r\n")
    if not any(lines):
        return ""
    starts = [0, *accumulate(len(line) + 2 for line in lines)]
    last = layer.count_chars() - 1

    def height(offset: int) -> float:
        return float(layer.get_charbox(min(max(offset, 0), last), loose=True)[1])

    # From each line's last character down to the next line's first.
    steps = [height(start - 3) - height(start) for _, start in pairwise(starts[:-1])]
    usual = median_low([step for step in steps if step > 1] or [0])
    breaks = ["\n\n" if step > usual * _PARAGRAPH_GAP else "\n" for step in steps]
    return "".join(line.rstrip() + end for line, end in zip(lines, [*breaks, ""], strict=True))


def _is_picture(page: Any) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    boxes = [picture.get_bounds() for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area * 2 > page.get_width() * page.get_height())


if __name__ == "__main__":
    answer_parent(_extract)
