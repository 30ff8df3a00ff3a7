"""A labelling project's progress per label and per person, and its annotators' agreement."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median

from sqlalchemy import select

from glossator.labelling.blind import is_blind
from glossator.labelling.corpus import Corpus
from glossator.oversight.tallies import Sitting, Tallies
from glossator.records import Origin
from glossator.service import Service
from glossator.store.tables import Task
from glossator_models.agreement import Agreement, Unit, measure_agreement


@dataclass
class Work:
    """One person's, or everyone's."""

    sittings: list[Sitting] = field(default_factory=list)
    labels: Counter[Origin] = field(default_factory=Counter)

    @property
    def offered(self) -> int:
        return sum(sitting.offered for sitting in self.sittings)

    @property
    def accepted(self) -> int:
        return sum(sitting.accepted for sitting in self.sittings)

    @property
    def last_at(self) -> float | None:
        return max((sitting.at for sitting in self.sittings), default=None)

    @property
    def seconds(self) -> float | None:
        """The median, since a tab left open over lunch counts as work."""
        timed = [sitting.seconds for sitting in self.sittings if sitting.seconds]
        return median(timed) if timed else None


@dataclass(frozen=True)
class Summary:
    """`labels` and `everyone.labels` hold one label a sentence, the one that counts; `people` have all of theirs.

    `compared` is the number of tasks that `agreement` rests on.
    """

    labels: Mapping[str, Counter[Origin]]
    people: Mapping[int | None, Work]
    everyone: Work
    disputes: int
    agreement: Agreement
    compared: int


def summarise(names: Sequence[str], tallies: Tallies) -> Summary:
    labels: dict[str, Counter[Origin]] = {name: Counter() for name in names}
    people: defaultdict[int | None, Work] = defaultdict(Work)
    everyone = Work()
    units: Counter[Unit] = Counter()
    for tally in tallies.tasks.values():
        for (label, origin), count in tally.counting.items():
            labels[label][origin] += count
            everyone.labels[origin] += count
        for (author, origin), count in tally.given.items():
            people[author].labels[origin] += count
        for sitting in tally.sittings:
            people[sitting.author].sittings.append(sitting)
        everyone.sittings += tally.sittings
        units.update(tally.units)
    return Summary(
        labels=labels,
        people=dict(sorted(people.items(), key=lambda person: -person[1].labels.total())),
        everyone=everyone,
        disputes=sum(len(tally.disputes) for tally in tallies.tasks.values()),
        agreement=measure_agreement(units, names),
        compared=sum(bool(tally.units) for tally in tallies.tasks.values()),
    )


@dataclass(frozen=True)
class Share:
    """So many tasks, of which some are done."""

    tasks: int
    done: int

    @classmethod
    def of(cls, done: Iterable[bool]) -> "Share":
        counts = Counter(done)
        return cls(counts.total(), counts[True])


def blind_sample(service: Service, corpus: Corpus, tallies: Tallies) -> tuple[Share, Share]:
    """The tasks served without suggestions, and those that Label Studio gives to several people."""
    project = corpus.project
    assisted = {task for task, tally in tallies.tasks.items() if any(one.assisted for one in tally.sittings)}
    drawn = (entry for entry in corpus.entries.values() if entry.id not in assisted and is_blind(project, entry.number))
    with service.store.session() as session:
        shared = select(Task.done).where(Task.project_id == project.id, Task.digest != "", Task.overlap > 1)
        return Share.of(entry.done for entry in drawn), Share.of(session.scalars(shared))
