"""What review tasks offered and what came of them. Written under the lock of the project that they serve."""

from sqlalchemy import BigInteger, Index
from sqlalchemy.orm import Mapped, mapped_column

from glossator.store.tables import Base, Verbatim, belongs_to


class ReviewQuestion(Base):
    """A sentence that someone asked about, until it has been made a seed."""

    __tablename__ = "review_questions"

    task_id: Mapped[int] = belongs_to("tasks", primary_key=True)
    start: Mapped[int] = mapped_column(primary_key=True)
    end: Mapped[int]
    project_id: Mapped[int] = belongs_to("projects", index=True)
    asked_at: Mapped[float]


class ReviewBookmark(Base):
    """The revision up to which a project's changes are dealt with: deletions or, in a companion, submissions."""

    __tablename__ = "review_bookmarks"

    project_id: Mapped[int] = belongs_to("projects", primary_key=True)
    revision: Mapped[int]


class ReviewOffer(Base):
    """One review task. It is recorded before it is imported, and its data carries its `id`."""

    __tablename__ = "review_offers"
    __table_args__ = (Index(None, "companion_id", "settled"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    project_id: Mapped[int] = belongs_to("projects", index=True)
    companion_id: Mapped[int] = belongs_to("projects")
    number: Mapped[int | None] = mapped_column(
        BigInteger, index=True, doc="Its task's id in Label Studio, once imported."
    )
    asked: Mapped[bool]
    seed_task_id: Mapped[int | None] = belongs_to("tasks", index=True, doc="None once that task is deleted.")
    seed_start: Mapped[int]
    seed_key: Mapped[str]
    seed_sentence: Mapped[int]
    seed: Mapped[str] = mapped_column(Verbatim)
    label: Mapped[str | None] = mapped_column(Verbatim, doc="The one proposed.")
    created_at: Mapped[float]
    answered: Mapped[bool] = mapped_column(default=False, doc="Submitted, skipped, or deleted by a person.")
    withdrawn_at: Mapped[float | None]
    shown: Mapped[str | None] = mapped_column(doc="The digest of what Label Studio holds of it.")
    settled: Mapped[bool] = mapped_column(default=False, doc="Closed, and needs no further change there.")

    @property
    def is_open(self) -> bool:
        return not self.answered and self.withdrawn_at is None


class ReviewRow(Base):
    """One text of an offer, with the sentences around its first copy."""

    __tablename__ = "review_rows"

    offer_id: Mapped[str] = belongs_to("review_offers", primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    digest: Mapped[int] = mapped_column(BigInteger, index=True, doc="The index's, as a signed number.")
    task_id: Mapped[int | None] = belongs_to("tasks", doc="Where the context is from; None once that is deleted.")
    start: Mapped[int]
    before: Mapped[str] = mapped_column(Verbatim)
    quote: Mapped[str] = mapped_column(Verbatim)
    after: Mapped[str] = mapped_column(Verbatim)
    copies: Mapped[int] = mapped_column(doc="How many are on offer. With none, the row is no longer shown.")
    odds: Mapped[float | None] = mapped_column(doc="Of having the seed's label, before any correction.")
    ticked: Mapped[bool] = mapped_column(doc="When the task opens.")
    kept: Mapped[bool | None] = mapped_column(doc="Whether it was submitted ticked; None if nobody has judged it.")
    refused: Mapped[str | None] = mapped_column(Verbatim, doc="The label for which a person removed its tick.")


class ReviewCopy(Base):
    """One occurrence of a row's text. `key` and `sentence` place it in the index, while its task is unchanged."""

    __tablename__ = "review_copies"

    offer_id: Mapped[str] = belongs_to("review_offers", primary_key=True)
    task_id: Mapped[int] = belongs_to("tasks", primary_key=True, index=True)
    start: Mapped[int] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(doc="Its row's.")
    key: Mapped[str]
    sentence: Mapped[int]


class ReviewAnswer(Base):
    """What a review annotation said when it was last acted on."""

    __tablename__ = "review_answers"

    offer_id: Mapped[str] = belongs_to("review_offers", primary_key=True)
    annotation: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    digest: Mapped[str]
