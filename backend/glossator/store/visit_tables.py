"""Who is signed in to the pages."""

from sqlalchemy import JSON, BigInteger
from sqlalchemy.orm import Mapped, mapped_column

from glossator.store.tables import Base, Verbatim


class Visit(Base):
    """One browser's sign-in. The token is sealed with a key that only that browser's cookie holds."""

    __tablename__ = "visits"

    id: Mapped[str] = mapped_column(primary_key=True, doc="A hash of the key.")
    sealed: Mapped[str]
    studio_url: Mapped[str]
    user: Mapped[int] = mapped_column(BigInteger, doc="Their id in Label Studio.")
    name: Mapped[str] = mapped_column(Verbatim)
    projects: Mapped[list[list[int]]] = mapped_column(JSON, doc="The id and creation time of those they can open.")
    checked_at: Mapped[float]
    expires_at: Mapped[float]
