"""Lateral annotation in a browser, from the labelling screen to another document, and back by undo."""

import pytest
from playwright.sync_api import expect

from tests.e2e.editor import screenshot
from tests.programs import eventually

HTML = "The notice read <img src=x onerror=\"document.title='run'\"> and <b>was</b> served late."
RELATED = "The damp is related to the broken gutter."
UNRELATED = "The damp is not related to the broken gutter."
RULE = "A landlord must return the deposit within thirty days."
TEXTS = [
    f"The hearing was held in May.\r\n\r\n😀𠮷\r\n\r\n{RELATED} {RULE}\r\n\r\n{HTML}",
    f"{UNRELATED} {RULE}\n\n{HTML}",
    f"The tenant did not attend. {RELATED} {RULE}",
    f"{RELATED} 本院认定，房东应当返还押金。",
]

expect.set_options(timeout=60_000)


def follow_link(page, token=None):
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="lateral page").click()
    lateral = opened.value
    lateral.on("pageerror", lambda error: pytest.fail(str(error)))
    if token:
        lateral.fill("#token", token)
        lateral.keyboard.press("Enter")
    return lateral


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def rows(page):
    return page.locator("#rows:not(.stale) .hit")


def test_a_probe_leads_to_the_lateral_page_whose_batches_show_in_other_documents_until_undone(stack, editor):
    project = stack.connect("--labels", "Evidence,Rule,Finding", "--no-review")
    # As Label Studio's own import dialog makes them: nothing but the text.
    tasks = stack.studio.import_tasks(project.number, [{"data": {"text": text}} for text in TEXTS])
    stack.settle()

    editor.open_stream(project.number)
    editor.mark("damp is related", "Find similar")
    panel = editor.page.locator(".glossator .panel")
    expect(panel).to_contain_text(f"100% · unlabelled · {RELATED} — Task")
    expect(panel).to_contain_text(f"The damp is «not» related to the broken gutter. — Task {tasks[1]}")
    expect(panel).to_contain_text(HTML)
    screenshot(editor.page, "probe")
    editor.page.locator(".glossator summary").click()
    expect(panel).to_be_hidden()

    page = follow_link(editor.page, stack.label_studio.login.token)
    expect(page.locator(".sentence[aria-selected=true]")).to_have_text(RELATED)
    expect(page).to_have_url(
        f"{stack.url}/projects/{project.number}/lateral?task={tasks[0]}&at={TEXTS[0].index(RELATED)}"
    )
    expect(rows(page).nth(0).locator(".copies")).to_have_text("× 2")
    expect(rows(page).nth(1).locator("mark")).to_have_text("not")
    press(page, "3", "ArrowRight", "j", "x", "k", "Shift+Enter")
    expect(page.locator("#message")).to_have_text("Labelled 2 sentences as Finding")
    expect(page.locator("[data-name=Finding] .count")).to_have_text("3")

    press(page, "ArrowLeft", "End")
    expect(rows(page).first.locator("q")).to_have_text(HTML)
    press(page, "Shift+L")
    page.keyboard.type("evi\n")
    expect(page.locator("#message")).to_have_text("Labelled 2 sentences as Evidence")
    expect(page.locator(".sentence[data-label=Evidence]")).to_have_text(HTML)
    screenshot(page, "lateral")

    stack.settle()
    other = type(editor)(editor.page.context.new_page(), editor.url)
    other.open_row(project.number, tasks[2])
    eventually(lambda: other.highlights().get(RELATED) == "Finding", 20)
    other.submit()
    assert [task.id for task in stack.studio.tasks(project.number, tasks) if task.annotations] == [tasks[2]]
    second = follow_link(other.page)
    expect(second.locator("#document-title")).to_have_text(f"Task {tasks[2]}")
    second.close()

    # The middle batch of three is undone alone. Its copy that was submitted stays, and is listed.
    press(page, "h")
    expect(page.locator(".batch .quote").first).to_have_text(HTML)
    press(page, "j", "u")
    expect(page.locator(".batch.undone")).to_contain_text(f"left alone{RELATED}Findingadmin@example.comTask {tasks[2]}")
    expect(page.locator("[data-name=Finding] .count")).to_have_text("2")
    expect(page.locator("[data-name=Evidence] .count")).to_have_text("2")
    assert page.locator("main img, dialog img, .quote b, .sentence b, q b").count() == 0
    assert page.title() != "run" != editor.page.title()

    def confirmed(task):
        (stored,) = stack.studio.predictions(project.number, task)
        return [region.values for region in stored.prediction.regions if region.batch]

    for task in tasks[1], tasks[3]:
        stack.studio.call("GET", f"/api/tasks/{task}/")
    assert (confirmed(tasks[1]), confirmed(tasks[3])) == ([("Evidence",)], [])
    press(page, "Escape", "u")
    eventually(lambda: confirmed(tasks[1]) == [])


def test_one_sentence_tasks_get_annotations_by_the_author_and_undo_removes_those_that_nobody_touched(stack, page):
    config = (
        '<View>\n  <!-- ours -->\n  <Text name="s" value="$sentence"/>\n  <Choices name="role" toName="s">'
        '<Choice value="Rule"/><Choice value="Finding"/></Choices>\n</View>'
    )
    studio = stack.studio
    number = studio.create_project("Sentences", config).id
    stack.connect("--project", number, "--no-review", "--keep-config")
    assert studio.project(number).config == config
    stack.connect("--project", number)
    assert studio.project(number).config.startswith(config.removesuffix("</View>"))
    assert f"{stack.url}/lateral?project={number}" in studio.project(number).config

    tasks = studio.import_tasks(number, [{"data": {"sentence": text}} for text in [RULE] * 5 + [HTML]])
    finding = [{"from_name": "role", "to_name": "s", "type": "choices", "value": {"choices": ["Finding"]}}]
    studio.call("POST", f"/api/tasks/{tasks[1]}/annotations/", {"result": finding})
    studio.call("POST", f"/api/tasks/{tasks[2]}/drafts", {"result": finding})
    stack.settle()

    def labels():
        stack.settle("publish")
        found = sorted(studio.tasks(number, tasks), key=lambda task: task.id)
        return [[one.regions[0].values[0] for one in task.annotations] for task in found]

    page.goto(f"{stack.url}/projects/{number}/lateral?task={tasks[0]}")
    page.fill("#token", stack.label_studio.login.token)
    press(page, "Enter")
    expect(rows(page).first.locator(".copies")).to_have_text("× 4")
    press(page, "Shift+1")
    expect(page.locator("#message")).to_contain_text("Labelled 5 sentences as RuleFor 1, a label made in the document")
    eventually(lambda: labels() == [["Rule"], ["Finding"], [], ["Rule"], ["Rule"], []])
    screenshot(page, "lateral-sentences")

    (made,) = studio.tasks(number, [tasks[3]])[0].annotations
    assert made.author == studio.me().id
    studio.call("PATCH", f"/api/annotations/{made.id}/", {"lead_time": 2.5})
    press(page, "u")
    expect(page.locator("#message")).to_contain_text("1 label since submitted in Label Studio left alone")
    eventually(lambda: labels() == [[], ["Finding"], [], ["Rule"], [], []])
    press(page, "Shift+U")
    eventually(lambda: labels() == [["Rule"], ["Finding"], [], ["Rule"], ["Rule"], []])


def test_one_sentence_tasks_open_at_the_first_unfinished_one_and_n_goes_on_past_the_run(stack, page):
    project = stack.connect("--labels", "Rule", "--template", "sentences", "--no-review")
    done = [{"result": [{"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": ["Rule"]}}]}]
    sentences = [{"data": {"text": f"Rule {n}."}, "annotations": [] if n in (55, 119) else done} for n in range(120)]
    tasks = stack.studio.import_tasks(project.number, sentences)
    stack.run("sync")
    stack.settle("index")

    page.goto(f"{stack.url}/projects/{project.number}/lateral")
    page.fill("#token", stack.label_studio.login.token)
    press(page, "Enter")
    expect(page.locator("#votes")).to_have_text(f"Task {tasks[55]} has no label")
    expect(page.locator("#context")).to_be_hidden()
    for key, position in (("n", 119), ("Shift+N", 55)):
        press(page, key)
        expect(page.locator("#votes")).to_have_text(f"Task {tasks[position]} has no label")


def test_a_trees_labels_are_told_apart_on_the_lateral_page_and_in_the_editor(stack, editor):
    project = stack.connect("--labels", "Facts > Other,Law > Other,Law > Rule", "--no-review")
    (task,) = stack.add(project, f"{RELATED} {RULE} {UNRELATED}")
    stack.settle()

    page = editor.page
    page.goto(f"{stack.url}/projects/{project.number}/lateral")
    page.fill("#token", stack.label_studio.login.token)
    press(page, "Enter")
    expect(page.locator(".sentence[aria-selected=true]")).to_have_text(RELATED)
    for position, (digit, shown) in enumerate((("1", "Facts > Other"), ("3", "Rule"), ("5", "Law"))):
        page.locator(".sentence").nth(position).click()
        press(page, digit)
        expect(page.locator("#message")).to_have_text(f"Labelled 1 sentence as {shown}")

    stack.settle()
    editor.open_row(project.number, task)
    eventually(lambda: editor.highlights() == {RELATED: "Facts / Other", RULE: "Law / Rule", UNRELATED: "Law"}, 20)
    assert page.locator(".htx-highlight").first.evaluate("span => getComputedStyle(span, '::after').display") != "none"
    screenshot(page, "taxonomy")
