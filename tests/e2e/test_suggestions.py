"""The main job, in a browser: label a document, and the next one opens labelled."""

import pytest

from tests.e2e.editor import screenshot
from tests.programs import eventually

FIRST = {
    "The inspector found damp on the bedroom wall.": "Evidence",
    "A landlord must return the deposit within thirty days.": "Rule",
    "The Tribunal finds that the deposit was wrongly withheld.": "Finding",
    "本院认定，房东应当返还押金。": "Finding",
}
SECOND = {
    "A landlord must return the deposit within fourteen days.": "Rule",
    "The inspector found damp on the kitchen wall.": "Evidence",
    "本院认定，房东应当返还全部押金。": "Finding",
    "The Tribunal finds that the whole deposit was wrongly withheld.": "Finding",
}


def document(sentences, opening=""):
    return opening + "\r\n\r\n".join(sentences) + "\r\n"


@pytest.mark.parametrize("runner", ["stack", "rq_stack"])
def test_the_next_document_opens_with_the_labels_just_submitted(runner, request, editor):
    stack = request.getfixturevalue(runner)
    project = stack.connect("--labels", "Evidence,Rule,Finding")
    first, second = stack.add(project, document(FIRST), document(SECOND, "😀𠮷\r\n\r\n"))
    stack.settle()

    editor.open_stream(project.number)
    assert editor.highlights() == {}
    for sentence, label in FIRST.items():
        editor.mark(sentence, label)
    editor.submit()

    editor.page.get_by_text("kitchen wall").first.wait_for()
    eventually(lambda: SECOND.items() <= editor.highlights().items(), 20)
    editor.page.locator(".htx-highlight", has_text="kitchen wall").click()
    editor.page.get_by_text("in Decision 1: “The inspector found damp on the bedroom wall.”").wait_for()
    screenshot(editor.page, f"suggestions-{runner}")

    # A correction replaces the stored prediction under the open editor, which can still submit.
    (annotation,) = stack.studio.tasks(project.number, [first])[0].annotations
    stack.studio.delete_annotation(annotation.id)
    stack.annotate(first, document(FIRST), {**FIRST, "The inspector found damp on the bedroom wall.": "Rule"})
    stack.settle()
    row = type(editor)(editor.page.context.new_page(), editor.url)
    row.open_row(project.number, second)
    eventually(lambda: row.highlights().get("The inspector found damp on the kitchen wall.") == "Rule", 20)
    row.page.close()
    editor.submit()

    eventually(lambda: "version 1: " in stack.run("status"))
    assert "2 tasks, 2 done, 2 annotations" in stack.run("status")
