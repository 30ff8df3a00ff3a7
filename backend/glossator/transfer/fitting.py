"""Fitting a dossier to the project that takes it: its labels, its people and its text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from glossator.files.fields import field_name, listed
from glossator.labelling.marks import whole_span
from glossator.studio.client import Person
from glossator.studio.layout import Kind, Layout
from glossator.transfer.choices import Choices
from glossator.transfer.dossier import FACTS, Answer, Author, Dossier, Labelled, Status
from glossator.transfer.placing import Finder
from glossator_models.documents import Span
from glossator_models.errors import InputError
from glossator_models.revision.cases import check_draft

Value = TypeVar("Value")


def _unambiguous(pairs: Sequence[tuple[Author, Value]]) -> dict[Author, Value]:
    counts = Counter(key for key, _ in set(pairs))
    return {key: value for key, value in pairs if counts[key] == 1}


class Fitter:
    def __init__(self, layout: Layout, people: Sequence[Person], me: Person, choices: Choices) -> None:
        self.layout, self.me, self.choices = layout, me, choices
        labels = layout.labelling.labels
        loose = [(field_name(spelt), one.name) for one in labels for spelt in (one.name, one.value, one.path[-1])]
        self._labels = _unambiguous(loose) | dict(layout.labelling.label_names) | {one.name: one.name for one in labels}
        known = [(key, one.id) for one in people for key in (one.id, one.email.casefold(), one.name.casefold())]
        self._people = _unambiguous(known)

    def fit(self, dossier: Dossier) -> tuple[Dossier, list[Labelled]]:
        """With the project's own label names, user ids and exact offsets; and the labels that have no place."""
        if not dossier.text.strip():
            raise InputError("it has no text.")
        if self.layout.kind is Kind.REVISION:
            facts = dossier.data.get(FACTS)
            check_draft(facts if isinstance(facts, str) else "", dossier.text)
        if not self.choices.labels:
            return replace(dossier, annotations=[], labels=[]), []
        annotations = [replace(one, author=self._person(one.author)) for one in dossier.annotations]
        self._check_answers([answer for one in annotations for answer in one.answers])
        given = [one for one in dossier.labels if self.choices.renamed.get(one.label) != ""]
        if strays := {one.annotation for one in given} - {None, *(one.id for one in annotations)}:
            raise InputError(f"a label belongs to annotation {strays.pop()}, which the file does not list.")
        names = self._label_names({one.label for one in given})
        finder = Finder(dossier.text)
        labels, unplaced = [], []
        for one in given:
            if span := self._place(finder, one):
                start, end = span
                author, text = self._person(one.author), dossier.text[start:end]
                labels.append(replace(one, start=start, end=end, text=text, label=names[one.label], author=author))
            else:
                unplaced.append(one)
        if unplaced and not labels and any(one.status is not Status.UNPLACED for one in unplaced):
            raise InputError("none of its labels fits its text. Check their offsets, or give --no-labels.")
        return replace(dossier, annotations=annotations, labels=labels), unplaced

    def _place(self, finder: Finder, one: Labelled) -> Span | None:
        if self.layout.labelling.spans:
            return finder.place(one.start, one.end, one.text)
        whole = whole_span(finder.text)
        if one.start is not None and one.end is not None and (one.start > whole.start or one.end < whole.end):
            raise InputError("it has labels on parts of its text, and this project gives one label to a whole task.")
        return None if one.status is Status.UNPLACED else whole

    def _label_names(self, given: set[str]) -> dict[str, str]:
        wanted = {label: self.choices.renamed.get(label, label) for label in sorted(given)}
        found = {label: self._labels.get(name) or self._labels.get(field_name(name)) for label, name in wanted.items()}
        if unknown := [wanted[label] for label, name in found.items() if name is None]:
            raise InputError(
                f"the project has no label {listed(unknown)}, only {listed(self.layout.names)}. Add labels in Label "
                "Studio's settings, or give --rename OLD=NEW (or OLD= to leave one out)."
            )
        return {label: name or "" for label, name in found.items()}

    def _check_answers(self, answers: Sequence[Answer]) -> None:
        for answer in answers:
            control = self.layout.controls.get(answer.control)
            if control is None or (control.labels and not set(answer.values) <= control.label_names.keys()):
                raise InputError(f'the project\'s config has no "{answer.control}" that takes its answers.')

    def _person(self, author: Author) -> int:
        found = self._people.get(author.strip().casefold() if isinstance(author, str) else author)
        if found is None and author is not None and not self.choices.as_me:
            raise InputError(
                f"it has work by {f'user {author}' if isinstance(author, int) else author}, who is not in this Label "
                "Studio. Invite them first, or give --as-me to take such work under your own name."
            )
        return self.me.id if found is None else found


def respaced(dossier: Dossier, text: str) -> Dossier:
    """The dossier on another copy of its text, with other spaces or line endings."""
    old, new = Finder(dossier.text), Finder(text)
    spans = ((one, old.carry(Span(one.start or 0, one.end or 0), new)) for one in dossier.labels)
    labels = [replace(one, start=span.start, end=span.end, text=text[slice(*span)]) for one, span in spans if span]
    return replace(dossier, text=text, labels=labels)
