"""The tasks of the blind sample that we sent to a second annotator."""

from sqlalchemy.orm import Mapped

from glossator.store.tables import Base, belongs_to


class Doubled(Base):
    """We raised this task's overlap, once. Only such an overlap is ours to lower again."""

    __tablename__ = "doubled"

    task_id: Mapped[int] = belongs_to("tasks", primary_key=True)
