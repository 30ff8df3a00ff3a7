"""Draft revision in a browser: from a clerk's draft to a proposal, an edit, an RQ job and a new version serving."""

import json

import docx
from playwright.sync_api import expect
from redis import Redis
from rq.registry import FinishedJobRegistry

from glossator.drafting.retraining import ENOUGH
from tests.e2e.editor import screenshot
from tests.loans import Loan
from tests.programs import eventually

LOAN = Loan(40)
REVISED = LOAN.view.replace("The claim is allowed.", "The claim is allowed with costs.")
PATIENCE = 90_000


def shows(page, panel):
    return expect(page.locator(f"[name^='{panel}:']").first)


def test_a_clerks_edit_trains_the_version_that_serves_the_next_draft(rq_stack, editor, tmp_path):
    stack, page = rq_stack, editor.page
    errors = []
    page.on("pageerror", lambda error: errors.append(error.message))
    project = stack.connect("--template", "revision")
    judgments = tmp_path / "judgments.jsonl"
    judgments.write_text("\n".join(json.dumps(Loan(number).record) for number in range(ENOUGH - 1)))
    assert f"{ENOUGH - 1} judgments added, 0 there" in stack.run("add-judgments", judgments)
    assert f"0 judgments added, {ENOUGH - 1} there" in stack.run("add-judgments", judgments)

    # The clerk uploads the facts and pastes the draft.
    facts = docx.Document()
    facts.add_paragraph(LOAN.facts)
    facts.save(tmp_path / "Loan 40.docx")
    page.goto(f"{stack.url}/projects/{project.number}/revision")
    page.fill("#token", stack.label_studio.login.token)
    page.keyboard.press("Enter")
    page.get_by_label("Upload the facts").set_input_files(tmp_path / "Loan 40.docx")
    page.wait_for_function("() => document.querySelector('#facts').value.includes('unanswered')")
    page.fill("#draft", LOAN.draft)
    screenshot(page, "revision-bring")
    page.get_by_role("button", name="Check in Label Studio").click()

    # The untrained reviser quotes the facts. A mark moves its sentence to the start.
    shows(page, "proposal").to_be_visible(timeout=PATIENCE)
    page.get_by_text("Nothing is missing").click()
    page.locator(".marking .lsf-label", has_text="Before this").click()
    page.locator(".draft .lsf-htx-richtext").dblclick(position={"x": 70, "y": 12})
    shows(page, "revised").to_contain_text(f". {LOAN.draft}", timeout=PATIENCE)
    expect(page.locator("[name=Accept]")).to_be_checked()
    assert page.locator("[data-label*='Supports your mark']").first.text_content() in LOAN.facts
    assert "The court finds" not in page.locator("[name^='proposal:']").text_content()

    # While the text is edited nothing can rewrite it, and Submit takes the edit as it stands.
    page.locator("[name=Edit]").click()
    expect(page.locator(".marking")).to_be_hidden()
    page.locator(".revised [data-testid=htx-textbox-view]").click()
    page.locator(".revised textarea").fill(REVISED)
    screenshot(page, "revision-edit")
    editor.submit()

    # That was the last submission that training waited for.
    eventually(lambda: "version 1: " in stack.run("status"), 300)
    assert "version 1: serving" in stack.run("status")
    eventually(lambda: FinishedJobRegistry("glossator-slow", Redis.from_url(stack.settings["REDIS_URL"])).count)

    page.goto(page.get_by_role("link", name="Download a revision").get_attribute("href"))
    expect(page.get_by_text("Proposals come from version 1")).to_be_visible()
    page.get_by_role("link", name="Loan 40").click()
    assert page.locator("ins").all_text_contents() == [f"{LOAN.sentence} ", " with costs"]
    screenshot(page, "revision-result")
    with page.expect_download() as download:
        page.get_by_role("link", name="Word, with tracked changes").click()
    word = docx.Document(download.value.path()).element.body
    assert word.xpath("//w:ins/w:r/w:t/text()") == [f"{LOAN.sentence} ", " with costs"]

    # The next draft gets the court's own wording, with its own amount.
    following = Loan(41)
    (task,) = stack.studio.import_tasks(project.number, [{"data": {"facts": following.facts, "draft": Loan.draft}}])
    editor.open_row(project.number, task)
    shows(page, "proposal").to_have_text(following.sentence, timeout=PATIENCE)
    shows(page, "revised").to_have_text(following.view)
    assert page.locator("[data-label*='Gap after']").text_content() == "due."
    assert page.locator("[data-label*='Supports the proposal']").all_text_contents() == [following.unpaid]
    screenshot(page, "revision-trained")
    assert errors == []
