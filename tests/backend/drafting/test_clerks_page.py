from io import BytesIO

import docx
import pytest

from tests.loans import Loan
from tests.visitors import JSON, signed_in

PAGE = "/projects/1/revision"
LOAN = Loan(1)


@pytest.fixture
def browser(clerk, service, monkeypatch):
    clerk.send(clerk.event("PROJECT_UPDATED"))
    return signed_in(service, monkeypatch)


def test_the_result_comes_as_exact_text_and_as_a_tracked_insertion(clerk, browser):
    clerk.revise(LOAN)
    assert browser.get(f"{PAGE}/1.txt").text == LOAN.view
    word = browser.get(f"{PAGE}/1.docx")
    assert word.headers["Content-Disposition"] == 'attachment; filename="Task 1 revised.docx"'
    body = docx.Document(BytesIO(word.data)).element.body
    assert body.xpath("//w:ins/w:r/w:t/text()") == [LOAN.sentence + " "]
    assert (body.xpath("//w:ins/@w:author"), body.xpath("//w:del")) == (["Annotator 1"], [])


def test_a_clerk_gets_their_own_revision_and_sees_only_their_own_listed(clerk, browser):
    shared, other = (clerk.bring(LOAN.facts, "Held.") for _ in range(2))
    clerk.submit(shared, "Held. Mine.")
    for task in (shared, other):
        clerk.submit(task, "Held. Theirs.", author=2)
    assert [browser.get(f"{PAGE}/{task}.txt").text for task in (shared, other)] == ["Held. Mine.", "Held. Theirs."]
    listed = browser.get(PAGE).text
    assert (f"{PAGE}/1.docx" in listed, f"{PAGE}/2.docx" in listed) == (True, False)


def test_markup_in_a_case_stays_text(clerk, browser):
    clerk.task(1, "<b>Held.", facts=LOAN.facts, title='<i>"A"\r\n../甲')
    clerk.submit(1, "<b>Held. So <script>x</script> is due.")
    pages = browser.get(PAGE).text + browser.get(f"{PAGE}/1").text
    assert "<ins> So &lt;script&gt;x&lt;/script&gt; is due.</ins>" in pages
    assert pages.count("&lt;i&gt;") == 3
    assert "<i>" not in pages and "<b>" not in pages
    assert browser.get(f"{PAGE}/1.txt").headers["Content-Disposition"].endswith("i%20A%20%E7%94%B2%20revised.txt")


def test_an_unsubmitted_or_deleted_task_has_no_result(clerk, browser):
    waiting, (deleted,) = clerk.bring(LOAN.facts, LOAN.draft), clerk.revise(LOAN)
    clerk.delete(deleted)
    for task in (waiting, deleted, 99):
        response = browser.get(f"{PAGE}/{task}.txt", headers=JSON)
        assert (response.status_code, "Submit it in Label Studio" in response.json["error"]) == (404, True)


def test_an_upload_is_read_as_text_or_refused_with_the_cause(browser):
    document = docx.Document()
    document.add_paragraph("甲未还款。")
    document.save(content := BytesIO())

    def upload(content, name):
        return browser.post(f"{PAGE}/text", data={"file": (BytesIO(content), name)}, headers=JSON).json

    assert upload(content.getvalue(), "facts.docx")["text"].strip() == "甲未还款。"
    assert "Save it as .docx" in upload(b"{\\rtf1 x}", "facts.rtf")["error"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"facts": " ", "draft": LOAN.draft}, "The facts are empty."),
        ({"facts": LOAN.facts}, "The draft is empty."),
        ({"facts": 1, "draft": LOAN.draft}, "as text"),
        ([], "as text"),
        ({"facts": "word " * 300_000, "draft": LOAN.draft}, "the limit is 1,000,000"),
    ],
)
def test_an_unusable_case_is_refused_before_it_becomes_a_task(browser, body, message):
    response = browser.post(f"{PAGE}/cases", json=body)
    assert (response.status_code, message in response.json["error"]) == (400, True)
