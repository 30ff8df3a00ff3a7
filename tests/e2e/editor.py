"""Working in Label Studio's editor as an annotator does."""

from tests.programs import ROOT

_SENTENCE_ENDS = """(sentence) => {
    const walker = document.createTreeWalker(document.querySelector('.lsf-htx-richtext'), NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const start = walker.currentNode.data.indexOf(sentence);
        if (start < 0) continue;
        const range = document.createRange();
        range.setStart(walker.currentNode, start);
        range.setEnd(walker.currentNode, start + sentence.length);
        const boxes = [...range.getClientRects()], first = boxes[0], last = boxes.at(-1);
        return [first.left + 1, first.top + first.height / 2, last.right - 1, last.top + last.height / 2];
    }
}"""


class Editor:
    def __init__(self, page, url):
        self.page, self.url = page, url

    def open_row(self, project, task):
        self.page.goto(f"{self.url}/projects/{project}/data?task={task}")
        self.page.wait_for_selector(".lsf-htx-richtext")

    def open_stream(self, project):
        self.page.goto(f"{self.url}/projects/{project}/data")
        self.page.get_by_role("button", name="Label All Tasks").click()
        self.page.wait_for_selector(".lsf-htx-richtext")

    def mark(self, sentence, label):
        """Choose the label, then drag over the sentence."""
        self.page.locator(".lsf-label", has_text=label).first.click()
        left, top, right, bottom = self.page.evaluate(_SENTENCE_ENDS, sentence)
        self.page.mouse.move(left, top)
        self.page.mouse.down()
        self.page.mouse.move(right, bottom, steps=3)
        self.page.mouse.up()

    def submit(self):
        with self.page.expect_response(
            lambda r: "/annotations" in r.url and r.request.method in ("POST", "PATCH")
        ) as sent:
            self.page.locator("button[name=submit]").click()
        assert sent.value.ok, sent.value.text()

    def highlights(self):
        """The highlighted text on screen, with its label."""
        spans = "spans => spans.map(span => [span.textContent, span.dataset.label?.replace(/^\\d+:/, '')])"
        return dict(self.page.eval_on_selector_all(".htx-highlight", spans))


def screenshot(page, name):
    page.screenshot(path=ROOT / "test-results" / f"{name}.png")
