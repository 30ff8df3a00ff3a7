"""Review tasks in a browser: one submission labels sentences of other documents, and can be undone."""

import json
from importlib.resources import files

from glossator.review.companion import companion_of
from glossator.review.seeds import ask_about
from glossator.store.tasks import tasks_by_number
from glossator_models.documents import Span
from tests.e2e.editor import screenshot
from tests.programs import eventually

SAMPLES = files("glossator").joinpath("samples", "decisions.jsonl").read_text(encoding="utf-8").splitlines()
ASKED = "Party A paid <b>$seed</b> and a deposit of $900 to the landlord."
KIN = 'Party A paid <img src="x"> $options and a deposit of $950 to the landlord.'
DENIED = "Party A never paid <b>$seed</b> and a deposit of $900 to the landlord."


def test_a_review_task_labels_other_documents_and_deleting_its_annotation_undoes_that(stack, editor):
    page = editor.page
    project = stack.connect("--labels", "Evidence,Citation,Rule,Reasoning,Finding")
    assert stack.connect("--project", project.number).id == project.id
    with stack.service.store.session() as session:
        companion = companion_of(session, project)
    assert len(stack.service.projects()) == 2
    assert (len(stack.studio.webhooks(companion.number)), stack.studio.backends(companion.number)) == (1, [])

    samples = [{"data": {name: json.loads(line)[name] for name in ("title", "text")}} for line in SAMPLES]
    stack.studio.import_tasks(project.number, samples)
    first, second, third = stack.add(project, ASKED, f"The hearing was short.\n\n{KIN}", DENIED)
    stack.settle("index", "review")

    editor.open_stream(companion.number)
    rows = page.locator(".review-rows label")
    rows.first.wait_for()
    screenshot(page, "review-task")
    assert rows.count() > 5

    stack.studio.update_project(project.number, label_config=project.config.replace('"Finding"', '"Cost in $seed"'))
    # Label Studio now holds that task for this person, and the stock is full.
    with stack.service.store.session() as session:
        task = tasks_by_number(session, project.id, [first])[first]
    ask_about(stack.service, project, task.id, Span(0, len(ASKED)))
    stack.settle("review")
    page.goto(f"{editor.url}/projects/{companion.number}/data")
    page.get_by_text("Asked about", exact=True).wait_for()
    screenshot(page, "review-list")
    page.get_by_role("button", name="Label All Tasks").click()
    rows.filter(has_text=KIN).wait_for()
    assert page.locator(".review-seed").get_by_text(ASKED).count() == 1
    assert page.locator(".review img, .review b").count() == 0
    assert rows.filter(has_text=DENIED).locator("mark").all_inner_texts() == ["never"]
    assert page.get_by_role("link", name="Open in the lateral page").get_attribute("href") == (
        f"{stack.url}/projects/{project.number}/lateral?task={first}&at=0"
    )
    assert rows.filter(has_text=KIN).locator("input").is_checked()
    assert not rows.filter(has_text=DENIED).locator("input").is_checked()
    page.get_by_text("Cost in $seed").click()
    screenshot(page, "review-task-asked")
    editor.submit()
    stack.settle("collect", "publish")

    editor.open_row(project.number, second)
    eventually(lambda: editor.highlights().get(KIN) == "Cost in $seed", 20)
    (denied,) = stack.studio.call("GET", f"/api/tasks/{third}/")["predictions"]
    assert denied["result"] == []

    stack.settle("review")
    tasks = stack.studio.tasks(companion.number, list(stack.studio.task_stamps(companion.number)))
    ((answered, annotation),) = [(task, one) for task in tasks for one in task.annotations]
    assert (answered.overlap, answered.data["status"]) == (1, "Answered")
    stack.studio.delete_annotation(annotation.id)
    stack.settle("collect", "publish")
    editor.open_row(project.number, second)
    assert editor.highlights() == {}
