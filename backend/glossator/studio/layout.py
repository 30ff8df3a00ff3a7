"""What a project's labelling config asks of us, whatever its tag and field names."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from glossator.limits import CONFIG_CHARACTERS, CONFIG_DEPTH, LABELS
from glossator.records import PATH_SEPARATOR

NEEDED = (
    'Glossator needs a <Text name="text" value="$text"/> with <Labels>, <Choices> or <Taxonomy> whose '
    "toName is that name and whose labels are written in the config."
)
PANEL = "glossator_panel"
"""The text area in which the labelling screen lists similar sentences."""

_LABELLING_TAGS = ("labels", "taxonomy", "choices")
_OBJECT_TAGS = {"text", "hypertext", "paragraphs", "image", "audio", "video", "timeseries", "table", "pdf"}


class Kind(StrEnum):
    SENTENCES = "sentences"
    REVISION = "revision"
    REVIEW = "review"
    UNSUPPORTED = "unsupported"


@dataclass(frozen=True)
class Label:
    """`name` is what people read; `path` is what results hold, which differs where there is an alias."""

    name: str
    path: tuple[str, ...]
    colour: str | None = None

    @property
    def value(self) -> str:
        return PATH_SEPARATOR.join(self.path)


@dataclass(frozen=True)
class Control:
    """A control tag. `type` is its result type, and `field` the data key of the text that it points to."""

    name: str
    type: str
    to_name: str
    field: str
    by_url: bool
    spans: bool
    probe: bool
    labels: tuple[Label, ...]

    @cached_property
    def label_names(self) -> Mapping[str, str]:
        """Each label's name, by the value that results hold."""
        return {label.value: label.name for label in self.labels}

    @cached_property
    def label_values(self) -> Mapping[str, str]:
        return {label.name: label.value for label in self.labels}


@dataclass(frozen=True)
class Layout:
    """`main` is the control whose labels we suggest or, in a revision project, the revised text."""

    kind: Kind
    controls: Mapping[str, Control]
    main: Control | None = None
    problem: str | None = None

    @property
    def labelling(self) -> Control:
        assert self.main, "only supported projects reach code that labels"
        return self.main

    @property
    def names(self) -> list[str]:
        return list(self.main.label_values) if self.main else []

    def source(self, data: Mapping[str, Any]) -> Any:
        """The value of a task's data that the editor shows as the text: the text itself, or a file's URL."""
        if self.main is None:
            return None
        value: Any = data.get(self.main.field, data.get("$undefined$"))
        if value is None and "." in self.main.field:
            value = data
            for key in self.main.field.split("."):
                value = value.get(key) if isinstance(value, Mapping) else None
        return value


class _UnsupportedError(Exception):
    pass


@lru_cache(maxsize=128)
def read_layout(config: str) -> Layout:
    """Never raises: a config that we can't serve gives a layout whose `problem` says what is needed."""
    try:
        root = _parse(config)
        controls = {control.name: control for control in _controls(root)}
        return _classify(root, controls)
    except _UnsupportedError as reason:
        return Layout(Kind.UNSUPPORTED, {}, problem=f"{reason} {NEEDED}")


def _parse(config: str) -> Element:
    if len(config) > CONFIG_CHARACTERS:
        raise _UnsupportedError(f"The labelling config is over {CONFIG_CHARACTERS:,} characters long.")
    if not config.strip():
        raise _UnsupportedError("The project has no labelling config yet.")
    try:
        root: Element = ElementTree.fromstring(config.strip(), forbid_dtd=True)
    except (ParseError, DefusedXmlException, ValueError) as error:
        raise _UnsupportedError(f"The labelling config is not plain XML ({error}).") from error
    level = [root]
    for _ in range(CONFIG_DEPTH):
        for element in level:
            # The editor ignores the case of tags and attributes.
            element.tag = element.tag.lower()
            element.attrib = {name.lower(): value for name, value in element.attrib.items()}
        level = [child for element in level for child in element]
    if level:
        raise _UnsupportedError(f"The labelling config is nested more than {CONFIG_DEPTH} deep.")
    return root


def _is_set(element: Element, attribute: str) -> bool:
    return element.get(attribute, "").lower() == "true"


def _controls(root: Element) -> Iterator[Control]:
    texts = {text.get("name"): text for text in root.iter("text")}
    for element in root.iter():
        name, to_name = element.get("name"), element.get("toname", "")
        if element.tag not in (*_LABELLING_TAGS, "textarea") or not name or to_name not in texts:
            continue
        field = re.fullmatch(r"\$([^\s$]+)", texts[to_name].get("value", "").strip())
        if field and not _is_set(element, "perregion"):
            yield Control(
                name=name,
                type=element.tag,
                to_name=to_name,
                field=field[1],
                by_url=texts[to_name].get("valuetype", "").lower() == "url",
                spans=element.tag == "labels" or _is_set(element, "labeling"),
                probe=_is_set(element, "smartonly"),
                labels=tuple(_labels(element, element.tag == "taxonomy", Label("", ()))),
            )


def _labels(element: Element, nested: bool, parent: Label) -> Iterator[Label]:
    for child in element:
        value = child.get("value") or (child.text or "").strip()
        above = parent
        if child.tag in ("label", "choice") and value:
            name = parent.name + PATH_SEPARATOR + value if parent.path else value
            colour = child.get("background") or child.get("color")
            label = Label(name, (*parent.path, child.get("alias") or value), colour)
            yield label
            above = label if nested else parent
        yield from _labels(child, nested, above)


def _classify(root: Element, controls: Mapping[str, Control]) -> Layout:
    if (revised := controls.get("revised")) and revised.type == "textarea":
        return Layout(Kind.REVISION, controls, revised)
    if any(tag.get("name") == "members" and tag.get("value") == "$options" for tag in root.iter("choices")):
        return Layout(Kind.REVIEW, controls, controls.get("members"))
    candidates = [c for c in controls.values() if c.type in _LABELLING_TAGS and c.labels and not c.probe]
    if not candidates:
        others = sorted({element.tag for element in root.iter()} & _OBJECT_TAGS - {"text"})
        found = f" It shows {', '.join(others)} data, which is not supported." if others else ""
        raise _UnsupportedError(f"The labelling config has no labels on plain text.{found}")
    main = max(candidates, key=lambda control: control.spans)
    if len(main.labels) > LABELS:
        raise _UnsupportedError(f"The labelling config has {len(main.labels)} labels; the limit is {LABELS}.")
    return Layout(Kind.SENTENCES, controls, main)
