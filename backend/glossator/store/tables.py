"""The store's tables. Times are epoch seconds. A change here needs a migration in `migrations/versions`."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

from sqlalchemy import JSON, BigInteger, Dialect, Double, ForeignKey, Index, MetaData, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
from sqlalchemy.types import TypeDecorator

from glossator.options import ProjectOptions
from glossator.records import Origin, Region
from glossator.studio.layout import Layout, read_layout
from glossator_models.documents import Span

DEFAULT_VERSION = "Glossator"

Verbatim = JSON(none_as_null=True)
"""For users' text, which may hold NUL or half a surrogate pair; SQL text can hold neither."""


class Regions(TypeDecorator[Sequence[Region]]):
    """Without their notes, which quote other documents."""

    impl = JSON
    cache_ok = True

    def process_bind_param(self, value: Sequence[Region] | None, dialect: Dialect) -> Any:
        return [[r.control, r.values, r.span, r.quote, r.origin, r.batch] for r in value or ()]

    def process_result_value(self, value: Any, dialect: Dialect) -> Sequence[Region]:
        origins = {origin.value: origin for origin in Origin}
        return [
            Region(control, tuple(values), span and Span(*span), quote, origins[origin], batch)
            for control, values, span, quote, origin, batch in value
        ]


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {float: Double, dict[str, Any]: JSON}


def belongs_to(table: str, **options: Any) -> Mapped[Any]:
    """A reference to a row of `table`, removed with that row."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


class Fact(Base):
    """Small things known about the installation as a whole."""

    __tablename__ = "facts"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[Any] = mapped_column(JSON)


class Project(Base):
    __tablename__ = "projects"
    __table_args__ = (UniqueConstraint("number", "created"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(BigInteger, doc="Its id in Label Studio, which is the one people use.")
    created: Mapped[int] = mapped_column(BigInteger)
    parent_id: Mapped[int | None] = belongs_to("projects", doc="For a review project, the one that it serves.")
    title: Mapped[str] = mapped_column(Verbatim, default="")
    config: Mapped[str] = mapped_column(Verbatim, default="")
    updated_at: Mapped[float] = mapped_column(default=0.0)
    by_uncertainty: Mapped[bool] = mapped_column(default=False)
    chosen: Mapped[dict[str, Any]] = mapped_column(default=dict)
    model_version: Mapped[str] = mapped_column(default=DEFAULT_VERSION)
    backend_url: Mapped[str | None] = mapped_column(doc="Our address as Label Studio calls it, once known.")
    revision: Mapped[int] = mapped_column(default=0, doc="Counts every change that can alter a prediction.")
    event_at: Mapped[float | None]
    gone: Mapped[bool] = mapped_column(default=False, doc="Label Studio no longer has it.")

    @property
    def layout(self) -> Layout:
        return read_layout(self.config)

    @property
    def options(self) -> ProjectOptions:
        return ProjectOptions(**self.chosen)

    @property
    def pages_url(self) -> str | None:
        return self.options.pages_url or self.backend_url

    @property
    def name(self) -> str:
        return self.title or f"Project {self.number}"


class Task(Base):
    """A deleted task stays, emptied, so that a late event cannot bring it back."""

    __tablename__ = "tasks"
    __table_args__ = (
        UniqueConstraint("project_id", "number"),
        Index(None, "project_id", "revision"),
        Index(None, "project_id", "done", "number"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = belongs_to("projects")
    number: Mapped[int] = mapped_column(BigInteger, doc="Its id in Label Studio.")
    title: Mapped[str] = mapped_column(Verbatim, default="")
    digest: Mapped[str] = mapped_column(default="", doc="Of its text; empty while there is none to use.")
    problem: Mapped[str | None]
    awaits_file: Mapped[bool] = mapped_column(default=False)
    overlap: Mapped[int] = mapped_column(default=1)
    done: Mapped[bool] = mapped_column(default=False, doc="Deleted, or submitted by as many people as it needs.")
    revision: Mapped[int] = mapped_column(default=0, doc="The project's, when its text or labels last changed.")
    updated_at: Mapped[float] = mapped_column(default=0.0)
    created_at: Mapped[float | None] = mapped_column(doc="Tells it from a later task that is given its id.")
    synced_at: Mapped[float | None] = mapped_column(doc="Its `updated_at` when it was last read whole.")
    deleted_at: Mapped[float | None]
    prediction: Mapped[str | None] = mapped_column(doc="The digest of our prediction in Label Studio, if any.")
    predicted_revision: Mapped[int] = mapped_column(default=0)
    score: Mapped[float] = mapped_column(default=0.0)
    offered: Mapped[int] = mapped_column(default=0, doc="How many suggestions that prediction holds.")
    length: Mapped[int] = mapped_column(default=0, doc="Of its text field in UTF-16 units, as a link can give it.")
    probed: Mapped[int | None] = mapped_column(doc="The offset of the sentence last marked to find similar ones.")
    # Last, so that SQLite reads the other columns without paging through the text.
    fetched: Mapped[str | None] = mapped_column(Verbatim, doc="The text of the file that its data points to.")
    data: Mapped[dict[str, Any]] = mapped_column(default=dict)

    def text(self, layout: Layout) -> str:
        """The text that offsets index; empty if there is none."""
        source = layout.source(self.data) if self.fetched is None else self.fetched
        if self.awaits_file or not isinstance(source, str):
            return ""
        try:
            # Many times as fast as searching for half a surrogate pair, which few texts have.
            source.encode()
        except UnicodeEncodeError:
            return re.sub("[\ud800-\udfff]", "\ufffd", source)
        return source


class Annotation(Base):
    """A deleted annotation stays, emptied, like a deleted task."""

    __tablename__ = "annotations"

    project_id: Mapped[int] = belongs_to("projects", primary_key=True)
    number: Mapped[int] = mapped_column(BigInteger, primary_key=True, doc="Its id in Label Studio.")
    task_id: Mapped[int | None] = belongs_to("tasks", index=True)
    author: Mapped[int | None] = mapped_column(BigInteger)
    skipped: Mapped[bool] = mapped_column(default=False)
    offered: Mapped[int] = mapped_column(default=0, doc="How many suggestions its task opened with.")
    opened_at: Mapped[float | None]
    seconds: Mapped[float | None]
    updated_at: Mapped[float] = mapped_column(default=0.0)
    recorded_at: Mapped[float] = mapped_column(default=0.0)
    deleted_at: Mapped[float | None]
    regions: Mapped[Sequence[Region]] = mapped_column(Regions, default=list)

    @property
    def assisted(self) -> bool:
        return self.offered > 0 or any(region.origin is Origin.SUGGESTION for region in self.regions)


class Batch(Base):
    """Labels made in one step outside the editor: laterally, or by an adjudicator."""

    __tablename__ = "batches"

    id: Mapped[str] = mapped_column(primary_key=True)
    project_id: Mapped[int] = belongs_to("projects", index=True)
    author: Mapped[int | None] = mapped_column(BigInteger)
    label: Mapped[str] = mapped_column(Verbatim)
    origin: Mapped[str]
    seed_task_id: Mapped[int | None] = belongs_to("tasks")
    seed_start: Mapped[int | None]
    seed_end: Mapped[int | None]
    review: Mapped[int | None] = mapped_column(BigInteger, doc="The review annotation that made it, if any.")
    created_at: Mapped[float]
    undone_at: Mapped[float | None]
    undone_by: Mapped[int | None] = mapped_column(BigInteger)


class BatchLabel(Base):
    __tablename__ = "batch_labels"

    batch_id: Mapped[str] = belongs_to("batches", primary_key=True)
    task_id: Mapped[int] = belongs_to("tasks", primary_key=True, index=True)
    start: Mapped[int] = mapped_column(primary_key=True)
    end: Mapped[int]
    quote: Mapped[str] = mapped_column(Verbatim)
    annotation: Mapped[int | None] = mapped_column(BigInteger, doc="The one we made of it on a one-sentence task.")


class Version(Base):
    """One training run of a project's labeller or reviser."""

    __tablename__ = "versions"

    project_id: Mapped[int] = belongs_to("projects", primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    state: Mapped[str]
    reason: Mapped[str] = mapped_column(default="")
    pinned: Mapped[bool] = mapped_column(default=False, doc="Rolled back to; only Start Training replaces it.")
    encoder: Mapped[str | None]
    revision: Mapped[int] = mapped_column(doc="The project's, when training began.")
    examples: Mapped[int]
    score: Mapped[float | None]
    details: Mapped[dict[str, Any]] = mapped_column(default=dict)
    created_at: Mapped[float]
    changed_at: Mapped[float] = mapped_column(doc="When its folder last changed, so that readers load it anew.")


class Job(Base):
    """Work of one kind on one project. It is owed while `due_at` is set, and running while its lease holds."""

    __tablename__ = "jobs"

    project_id: Mapped[int] = belongs_to("projects", primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    part: Mapped[int] = mapped_column(primary_key=True, default=0)
    due_at: Mapped[float | None]
    not_before: Mapped[float] = mapped_column(default=0.0)
    asked_at: Mapped[float | None] = mapped_column(doc="Set until a run that a person asked for has finished.")
    runner: Mapped[str | None]
    lease_until: Mapped[float | None]
    started_at: Mapped[float | None]
    finished_at: Mapped[float | None]
    stage: Mapped[str] = mapped_column(default="")
    done: Mapped[int] = mapped_column(BigInteger, default=0)
    total: Mapped[int] = mapped_column(BigInteger, default=0)
    seconds_left: Mapped[float | None]
    failures: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None] = mapped_column(Verbatim)
