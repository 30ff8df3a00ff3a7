"""Labelling configs made from the templates in `label_config/`, so that nobody has to write XML."""

from collections.abc import Sequence
from importlib.resources import files
from itertools import cycle
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from defusedxml import ElementTree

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
            _add_path(control, path)
        elif control.tag == "Labels":
            SubElement(control, "Label", value=" > ".join(path), background=colour)
        else:
            SubElement(control, "Choice", value=" > ".join(path))
    indent(root)
    return tostring(root, encoding="unicode")


def _add_path(parent: Element, path: Sequence[str]) -> None:
    for step in path:
        existing = [child for child in parent if child.get("value") == step]
        parent = existing[0] if existing else SubElement(parent, "Choice", value=step)
