"""Which task a person had open when they followed the labelling screen's link.

A config can put only a task's data in a link, and tasks need have no data but their text. So the link gives the
text's length, the browser gives the editor's address, and Label Studio knows what its stream last served them.
"""

from collections.abc import Callable, Sequence

from sqlalchemy import select

from glossator.service import Service
from glossator.store.tables import Project, Task


def find_open_task(
    service: Service, project: Project, length: int | None, named: int | None, served: Callable[[], Sequence[int]]
) -> tuple[int, int] | None:
    """Label Studio's id of the task, and the offset of the sentence last probed in it.

    `named` is the task in the editor's address, if any. `served` lists their stream's tasks, the latest last.
    """
    found = select(Task.number, Task.probed).where(Task.project_id == project.id, Task.digest != "")
    with service.store.session() as session:
        # The length is only a hint: an edit of the text may not have reached us yet.
        fitting = session.execute(found.filter_by(length=length).order_by(Task.done, Task.number)).all()
        probed = dict(fitting or session.execute(found.filter_by(number=named)).all())
    if named not in probed and len(probed) > 1:
        named = next((number for number in reversed(served()) if number in probed), None)
    number = named if named in probed else next(iter(probed), None)
    return None if number is None else (number, probed[number] or 0)
