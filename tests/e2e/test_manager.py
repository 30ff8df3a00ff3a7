"""The manager's pages in a browser, and the blind sample in Label Studio's own stream."""

import json
from importlib.resources import files

from playwright.sync_api import expect

from tests.e2e.annotators import Annotator
from tests.e2e.editor import screenshot
from tests.programs import eventually

SAMPLES = [
    json.loads(line) for line in (files("glossator") / "samples/decisions.jsonl").read_text("utf-8").splitlines()
]
GOLD = {one["text"]: {(span["start"], span["end"]): span["label"] for span in one["spans"]} for one in SAMPLES[:4]}
LABELS = "Heading,Evidence,Rule,Citation,Reasoning,Finding"
PATIENCE = 120_000


def overlaps(stack, project, numbers):
    stack.settle("double")
    found = {task.id: task.overlap for task in stack.studio.tasks(project.number, numbers)}
    return [found[number] for number in numbers]


def test_the_manager_sets_a_blind_sample_reads_the_figures_settles_a_tie_and_opens_the_map(stack, page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    project = stack.connect("--labels", LABELS, "--no-review")
    first, second = (Annotator(stack.studio, name) for name in ("Annotator A", "Annotator B"))
    texts = list(GOLD)
    shared, own = stack.add(project, *texts[:2])
    stack.studio.update_task(own, overlap=3)

    page.goto(f"{stack.url}/projects/{project.number}/project")
    page.fill("#token", stack.label_studio.login.token)
    page.keyboard.press("Enter")
    page.fill("[name=blind]", "100")
    page.fill("[name=double]", "100")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#sample")).to_contain_text("For two or more annotators: 2 tasks", timeout=PATIENCE)
    (later,) = stack.add(project, texts[2])
    assert eventually(lambda: overlaps(stack, project, [shared, own, later]) == [2, 3, 2])

    # The stream gives both people the same task, and shows the second neither suggestions nor the first one's work.
    gold = GOLD[texts[0]]
    disputed = next(span for span, label in gold.items() if label == "Reasoning")
    for person, labels in ((first, gold), (second, gold | {disputed: "Finding"})):
        task = person.next_task(project.number)
        assert (task["id"], task["annotations"]) == (shared, [])
        assert not any(prediction["result"] for prediction in task["predictions"])
        person.submit(task, labels)
    assert stack.studio.call("GET", f"/api/projects/{project.number}/next/")["id"] == own
    for text in texts[1:3]:
        first.submit(first.next_task(project.number), GOLD[text])

    # Without the sample, the half-done task is done, and the overlap that the manager set stays.
    stack.run("configure", "--double-share", "0")
    assert overlaps(stack, project, [shared, own, later]) == [2, 3, 1]
    assert second.next_task(project.number)["id"] == own
    assert stack.studio.call("GET", f"/api/tasks/{later}/")["is_labeled"]

    # The open page follows all this by itself.
    stack.run("sync")
    expect(page.locator("#tasks-done")).to_contain_text("2 of 3", timeout=PATIENCE)
    expect(page.locator("#people tr", has_text="Annotator A").locator("td").nth(1)).to_have_text("3", timeout=PATIENCE)
    expect(page.locator("#agreement .total")).to_contain_text("reliable")
    page.get_by_role("button", name="Train now").click()
    expect(page.locator("#quality")).to_contain_text("cross-validated on 3 tasks", timeout=PATIENCE)
    screenshot(page, "manager-project")

    page.get_by_role("link", name="Settle 1 disagreement").click()
    tie, count = page.locator("article"), page.locator("[data-count=disagreement]")
    expect(tie.locator(".own")).to_have_text(texts[0][slice(*disputed)])
    expect(tie.get_by_role("link", name=f"Task {shared}")).to_have_attribute(
        "href", f"{stack.studio.url}/projects/{project.number}/data?task={shared}"
    )
    screenshot(page, "manager-audit")
    tie.get_by_role("button", name="Finding").click()
    expect(count).to_have_text("0", timeout=PATIENCE)
    tie.get_by_role("button", name="Undo").click()
    expect(count).to_have_text("1", timeout=PATIENCE)
    tie.get_by_label("Another label").select_option("Rule")
    expect(tie.locator(".outcome")).to_contain_text("Rule:", timeout=PATIENCE)
    page.reload()
    expect(tie).to_have_count(0)
    exported = json.loads(stack.run("export").splitlines()[0])
    assert [(span["start"], span["label"]) for span in exported["spans"] if span["origin"] == "adjudicated"] == [
        (disputed[0], "Rule")
    ]

    # The map appears when its job is done. A cluster fills the view, and one of its points leads to the lateral page.
    page.get_by_role("link", name="Map", exact=True).click()
    page.locator("#clusters .entry").first.wait_for(timeout=PATIENCE)
    screenshot(page, "manager-map")
    page.fill("#find", texts[0][slice(*disputed)])
    expect(page.locator("#shown")).to_contain_text("1 of ")
    page.fill("#find", "")
    page.locator("#clusters .entry").first.click()
    expect(page.locator(".examples a").first).to_be_visible()
    box = page.locator("canvas").bounding_box()
    for x, y in ((x, y) for y in range(450, 130, -20) for x in range(130, 1000, 16)):
        page.mouse.move(box["x"] + x, box["y"] + y)
        if page.locator("#tip").is_visible():
            break
    pointed = page.locator("#tip p").inner_text()
    with page.expect_popup() as opened:
        page.mouse.click(box["x"] + x, box["y"] + y)
    query = dict(pair.split("=") for pair in opened.value.url.partition("/lateral?")[2].split("&"))
    text = dict(zip((shared, own, later), texts, strict=False))[int(query["task"])]
    assert " ".join(text[int(query["at"]) :].split()).startswith(pointed)
    assert not errors
