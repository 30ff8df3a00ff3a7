"""Labelling configs made from the templates in `label_config/`, so that nobody has to write XML."""

import re
from collections.abc import Sequence
from importlib.resources import files
from itertools import cycle
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from xml.sax.saxutils import quoteattr

from defusedxml import ElementTree

from glossator.studio.layout import Kind, read_layout
from glossator_models.errors import InputError

TEMPLATES = ("documents", "sentences", "taxonomy", "revision")
COLOURS = (
    "#1f77b4",
    "#e8710a",
    "#2ca02c",
    "#d62728",
    "#9467bd",
    "#8c564b",
    "#e377c2",
    "#17becf",
    "#a3a300",
    "#607d8b",
)


_LINK = re.compile(r"""(name=["']glossator_link["'][^<]*<a href=)("[^"]*"|'[^']*')""")
_LAST_TAG = re.compile(r"</\w+\s*>\s*(<!--((?!-->).)*-->\s*)*\Z", re.DOTALL)


def read_template(name: str) -> str:
    return files("glossator").joinpath("label_config", f"{name}.xml").read_text(encoding="utf-8")


def make_config(template: str | None, labels: Sequence[str]) -> str:
    """A label written `Parent > Child` sits in a tree, and makes the taxonomy the default template."""
    if template == "revision":
        if labels:
            raise InputError("A revision project has no labels. Leave out --labels.")
        return read_template(template)
    paths = list(dict.fromkeys(tuple(step.strip() for step in label.split(">")) for label in labels))
    if not paths or not all(step.isprintable() and step for path in paths for step in path):
        raise InputError('Give the labels, such as --labels "Evidence,Finding"; none may be empty.')
    template = template or ("taxonomy" if any(len(path) > 1 for path in paths) else "documents")
    root: Element = ElementTree.fromstring(read_template(template))
    control = root.find(".//*[@name='label']")
    assert control is not None
    del control[:]
    for path, colour in zip(paths, cycle(COLOURS), strict=False):
        if control.tag == "Taxonomy":
            _add_path(control, path).set("color", colour)
        elif control.tag == "Labels":
            SubElement(control, "Label", value=" > ".join(path), background=colour)
        else:
            SubElement(control, "Choice", value=" > ".join(path))
    indent(root)
    return tostring(root, encoding="unicode")


def _add_path(parent: Element, path: Sequence[str]) -> Element:
    for step in path:
        existing = [child for child in parent if child.get("value") == step]
        parent = existing[0] if existing else SubElement(parent, "Choice", value=step)
    return parent


def with_tools(config: str, pages_url: str, project: int) -> str:
    """The config with its link to our pages pointing at `pages_url`, and not a character of the rest changed.

    A sentence project that has none of the probe, its panel and the link gets all three, at the end, where they
    take no hotkey from its own labels.
    """
    layout = read_layout(config)
    if layout.kind is Kind.SENTENCES:
        link = f"/lateral?project={project}&length=${layout.labelling.field}.length"
        if not re.search(r"glossator_(probe|panel|link)", config) and (end := _LAST_TAG.search(config)):
            config = f"{config[: end.start()]}  {_tools(layout.labelling.to_name)}{config[end.start() :]}"
    else:
        link = f"/projects/{project}/revision"
    return _LINK.sub(lambda found: found[1] + quoteattr(pages_url.rstrip("/") + link), config)


def _tools(to_name: str) -> str:
    tools = ElementTree.fromstring(read_template("documents")).find("*[@className='glossator']")
    for control in tools.iterfind(".//*[@toName]"):
        control.set("toName", to_name)
    return tostring(tools, encoding="unicode")
