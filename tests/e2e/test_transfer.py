"""Import, export and finishing against real Label Studio, with no Glossator server to hear events."""

import json
import time

import pytest
from click.testing import CliRunner

from glossator.commands import main
from glossator.drafting.submissions import submitted_cases
from glossator.lateral.batches import Sentence, apply_batch, undo_batch
from glossator.records import Origin, Region
from glossator.settings import StudioAccess
from glossator.store.projects import record_project
from glossator.store.tables import Annotation
from glossator.store.tasks import tasks_by_number
from glossator.studio.client import Studio
from glossator.studio.templates import make_config
from glossator.studio.transport import StudioError
from glossator.syncing import sync_project
from glossator.transfer import sending
from glossator.transfer.finishing import finish_documents
from glossator_models.documents import Span

SEEN, DENIED, COSTS = "The examiner saw a scar 😀.", "The claim is denied.", "=Costs follow."
TEXT = f" {SEEN}\r\n\r\n{DENIED}\r\n\r\n{COSTS}"


class Desk:
    """A project, and the commands run on it."""

    def __init__(self, service, template, labels):
        self.service, self.studio = service, service.studio()
        self.project = record_project(
            service.store, self.studio.create_project("Transfer", make_config(template, labels))
        )

    def run(self, *arguments, code=0):
        result = CliRunner().invoke(main, [*map(str, arguments), "--project", str(self.project.number)])
        assert result.exit_code == code, (result.output, result.exception)
        return result

    def load(self, *arguments, code=0):
        return self.run("import", *arguments, code=code).output

    def export(self, *arguments):
        return [json.loads(line) for line in self.run("export", *arguments).stdout.splitlines()]

    def tasks(self):
        return self.studio.tasks(self.project.number, sorted(self.studio.task_stamps(self.project.number)))

    def labels(self):
        return {one["title"]: [(span["text"], span["label"]) for span in one["spans"]] for one in self.export()}

    def lateral(self, task, label, *sentences, **options):
        with self.service.store.session() as session:
            stored = tasks_by_number(session, self.project.id, [task.id])[task.id]
        found = [Sentence(stored.id, where(task.data["text"], one), one) for one in sentences]
        return apply_batch(self.service, self.project, label, found, author=self.studio.me().id, **options).batch


def where(text, sentence):
    return Span(text.index(sentence), text.index(sentence) + len(sentence))


@pytest.fixture
def desk(service, label_studio):
    service.settings.save_studio_access(StudioAccess(label_studio.url, label_studio.login.token))
    desks = []

    def make(template="documents", labels=("Evidence", "Finding")):
        desks.append(Desk(service, template, labels))
        return desks[-1]

    yield make
    for made in desks:
        made.studio.delete_project(made.project.number)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            content = "\n".join(map(json.dumps, content))
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def test_a_folder_gives_one_task_a_document_once_and_lists_the_rest(desk, write):
    folder = write("a.txt", "The Veteran’s claim.\r\nSee § 5.\r\n".encode("cp1252")).parent
    write("2020/b.html", "<p>One.</p><p>Two.</p>")
    write("copy.html", "<div>One.<br><br>Two.")
    write("c.csv", "Decisions\nTitle;Text;Court\n007;Denied.;North\n008;;South\n")
    write("old.doc", b"\xd0\xcf\x11\xe0")
    write("~$open.docx", b"lock")
    write("LICENSE", "Terms.")
    one = desk()
    assert "documents added: 3" in one.load(folder, "--dry-run", code=1)
    assert one.tasks() == []
    output = one.load(folder, code=1)
    assert [task.data for task in one.tasks()] == [
        {"title": "a", "text": "The Veteran’s claim.\r\nSee § 5.\r\n"},
        {"title": "007", "text": "Denied.", "court": "North"},
        {"title": "copy", "text": "One.\n\nTwo."},
    ]
    for line in ("Not imported (2)", "old.doc is in Word's", 'c.csv, line 4: "text" holds no text', "LICENSE"):
        assert line in output
    assert "Transfer: documents there already: 4\n" in one.load(folder, code=1)
    assert len(one.tasks()) == 3


def test_an_import_resumes_after_a_reply_is_lost(desk, write, monkeypatch):
    rows = [{"doc": doc, "text": f"{text} {doc}"} for doc in "ABC" for text in ("Seen", "Denied")]
    path = write("a.jsonl", [row | {"label": "Finding"} if "Denied" in row["text"] else row for row in rows])
    one, send = desk(), Studio.import_tasks

    def lose_reply(*arguments):
        send(*arguments)
        raise StudioError("Label Studio cannot be reached.")

    with monkeypatch.context() as patch:
        patch.setattr(sending, "_TASKS_PER_REQUEST", 2)
        patch.setattr(Studio, "import_tasks", lose_reply)
        assert "cannot be reached" in one.load(path, code=1)
    assert "documents added: 1, documents there already: 2, labels added: 3" in one.load(path)
    assert "labels added" not in one.load(path)
    assert one.labels() == {doc: [(f"Denied {doc}", "Finding")] for doc in "ABC"}
    assert [task.annotations for task in one.tasks()] == [[], [], []], "partly labelled, so not done"


def test_labelled_sentences_are_found_in_their_document_and_recorded_without_an_event(desk, write):
    sentences = [
        {"text": "The claim  is denied.", "role": ["FindingSentence"]},
        {"text": SEEN, "role": ["evidence"]},
        {"text": "Not there.", "role": ["evidence"]},
    ]
    path = write("case.json", json.dumps({"body": TEXT, "sentences": sentences}, indent=1))
    one = desk()
    options = ["--field", "text=body", "--field", "label=role"]
    assert "--field label=NAME" in one.load(path, *options[:2], code=1)
    assert 'no label "FindingSentence", only "Evidence", "Finding"' in one.load(path, *options, code=1)
    assert one.tasks() == []
    assert 'the text has no "Not there."' in one.load(path, *options, "--rename", "FindingSentence=Finding")
    with one.service.store.session() as session:
        regions = session.query(Annotation).one().regions
    assert [(region.span, region.values, region.origin) for region in regions] == [
        (where(TEXT, DENIED), ("Finding",), Origin.IMPORTED),
        (where(TEXT, SEEN), ("Evidence",), Origin.IMPORTED),
    ]


def test_labels_join_a_document_that_is_there_but_never_its_authors_own_work(desk, write):
    one = desk()
    one.load(write("a.txt", TEXT.replace("\r", "").strip()))
    labelled = write("b.jsonl", [{"text": TEXT, "label": [[*where(TEXT, DENIED), "Finding"]]}])
    assert "documents there already: 1, labels added: 1" in one.load(labelled)
    assert one.load(labelled) == "Transfer: documents there already: 1\n"
    other = write("c.jsonl", [{"text": TEXT, "label": [[*where(TEXT, DENIED), "Evidence"]]}])
    assert "has other work by the same person" in one.load(other)
    assert one.labels() == {"a": [(DENIED, "Finding")]}


def test_a_task_that_label_studio_refuses_does_not_spoil_the_others(desk, write):
    one = desk()
    config = one.project.config.replace("<Text ", '<Header value="$court"/><Text name="c" value="$court"/><Text ', 1)
    one.studio.update_project(one.project.number, label_config=config)
    output = one.load(write("a.csv", "title,text,court\na,One.,North\nb,Two.,\nc,Three.,South"), code=1)
    assert "a.csv, line 3: Label Studio answered 400" in output
    assert [task.data["title"] for task in one.tasks()] == ["a", "c"]


def comparable(records):
    """Without what a new project gives anew: ids, and the times of annotations."""
    for record in records:
        for one in (record, *record["annotations"]):
            one.update(id=None, time=None)
        for label in record["spans"] + record["set_aside"]:
            if label["annotation"] is not None:
                label.update(annotation=True, time=None)
            label["batch"] = bool(label["batch"])
    return records


@pytest.mark.parametrize(("suffix", "labels"), [("jsonl", ["A > B", "C"]), ("csv", ["=A", "C"]), ("json", ["A", "C"])])
def test_export_then_import_loses_nothing_and_takes_no_guess(desk, write, tmp_path, suffix, labels):
    source, target = desk(None, labels), desk(None, labels)
    texts = [TEXT, TEXT + "\n\nIt is so ordered." * 1000, TEXT]
    tasks = [{"data": {"title": "007", "text": text, "court": {"seat": "北"}}} for text in texts]
    source.studio.import_tasks(source.project.number, tasks)
    sync_project(source.service, source.project)
    first, second, _ = source.tasks()
    kept = source.lateral(first, labels[0], SEEN, COSTS)
    source.lateral(second, labels[0], SEEN)
    source.lateral(first, labels[0], DENIED, origin=Origin.ADJUDICATED)
    regions = [
        Region("label", (labels[0],), where(TEXT, SEEN), SEEN, Origin.LATERAL, kept.id),
        Region("label", ("C",), where(TEXT, DENIED), DENIED, Origin.SUGGESTION),
    ]
    made = source.studio.create_annotation(first.id, source.project.layout, regions, None, kept.id)
    sync_project(source.service, source.project)
    with source.service.store.session() as session:
        session.get(Annotation, (source.project.id, made.id)).opened_at = int(time.time()) + 60
    before = source.export()
    assert [(one["origin"], one["status"]) for one in before[0]["set_aside"]] == [
        ("lateral", "agrees"),
        ("suggestion", "overruled"),
        ("lateral", "removed"),
    ]

    path = tmp_path / f"out.{suffix}"
    assert "guesses: 1,0" in source.run("export", "--out", path, "--guesses").stderr
    assert "documents added: 3, labels added: 6" in target.load(path)
    assert comparable(target.export()) == comparable(before)
    assert [(len(task.annotations), len(task.predictions)) for task in target.tasks()] == [(1, 0), (0, 0), (0, 0)]
    undo_batch(source.service, source.project, kept.id, by=None)
    for again in (source, target):
        assert again.load(path) == "Transfer: documents there already: 3\n"


CONTROLS = (
    '<Rating name="stars" toName="text"/><Number name="years" toName="text"/><TextArea name="remark" toName="text"/>'
    '<Choices name="sure" toName="text" perRegion="true"><Choice value="Yes"/></Choices>'
    '<Choices name="outcome" toName="text"><Choice value="Lost"/></Choices>'
    '<Labels name="party" toName="text"><Label value="Expert"/></Labels>'
    '<Relations><Relation value="supports"/></Relations></View>'
)


@pytest.mark.parametrize(("suffix", "is_there"), [("jsonl", False), ("csv", True), ("json", False)])
def test_all_of_a_persons_annotation_survives_export_and_import(desk, write, tmp_path, suffix, is_there):
    def item(id, name, kind, words=None, **value):
        place = dict(zip(("start", "end"), where(TEXT, words), strict=True), text=words) if words else {}
        fields = {"id": id, "from_name": name, "to_name": "text", "type": kind}
        return fields | {"value": place | value, "origin": "manual"}

    source, target = desk(), desk()
    for one in (source, target):
        one.studio.update_project(one.project.number, label_config=one.project.config[: -len("</View>")] + CONTROLS)
    ours = {"glossator": {"origin": "suggestion", "values": ["Finding"]}}
    accepted = item("007", "label", "labels", DENIED, labels=["Finding"]) | {"origin": "prediction", "meta": ours}
    work = [
        item("-a", "label", "labels", SEEN, labels=["Evidence"]) | {"meta": {"text": ["Unsure"]}, "parentID": "007"},
        accepted,
        item("b", "label", "labels", COSTS, labels=["Finding"])
        | {"origin": "prediction", "meta": ours | {"text": ["My own note"]}},
        item("-a", "sure", "choices", SEEN, choices=["Yes"]),
        item("c", "party", "labels", "examiner", labels=["Expert"]),
        item("d", "stars", "rating", rating=4),
        item("e", "years", "number", number=0),
        item("f", "remark", "textarea", text=["Hard case"]),
        item("g", "outcome", "choices", choices=["Lost"]) | {"origin": "prediction"},
        {"type": "relation", "from_id": "c", "to_id": "007", "direction": "right", "labels": ["supports"]},
    ]
    tools = [
        item("h", "glossator_probe", "labels", SEEN, labels=["Find similar"]),
        item("i", "glossator_panel", "textarea", text=["Another document"]),
    ]
    quoting = accepted | {"meta": ours | {"text": ["Suggested.", "Another document"]}}
    source.load(document := write("a.txt", TEXT))
    body = {"result": [work[0], quoting, *work[2:], *tools]}
    source.studio.call("POST", f"/api/tasks/{source.tasks()[0].id}/annotations/", body)
    path = tmp_path / f"out.{suffix}"
    assert "left out" not in source.run("export", "--out", path).stderr
    assert "Another document" not in path.read_text()
    if suffix == "json":
        assert json.loads(path.read_text())[0]["annotations"][0]["result"] == work
    if is_there:
        target.load(document)
    target.load(path)
    assert target.load(path) == "Transfer: documents there already: 1\n"
    (made,) = target.studio.call("GET", f"/api/tasks/{target.tasks()[0].id}/annotations/")
    assert made["result"] == work


def test_label_studios_own_export_comes_in_under_other_names(desk, write):
    span = {"start": 1, "end": 1 + len(SEEN), "labels": ["Evidence"]}
    item = {"id": "r1", "from_name": "role", "to_name": "body", "type": "labels", "value": span}
    rating = {"from_name": "stars", "to_name": "body", "type": "rating", "value": {"rating": 4}}
    annotations = [{"completed_by": {"email": "party-a@example.com"}, "result": [item, rating]}]
    annotations.append({"was_cancelled": True, "result": []})
    guess = {"result": [item | {"value": span | {"labels": ["Finding"]}}]}
    task = {"id": 9, "data": {"body": TEXT}, "annotations": annotations, "predictions": [guess]}
    path, one = write("a.json", json.dumps([task])), desk()
    assert "party-a@example.com, who is not in this Label Studio" in one.load(path, "--field", "text=body", code=1)
    one.load(path, "--field", "text=body", "--as-me")
    assert one.labels() == {"Task 9": [(SEEN, "Evidence")]}
    (made,) = one.studio.call("GET", f"/api/tasks/{one.tasks()[0].id}/annotations/")
    assert (made["result"][0]["id"], made["result"][1], made["ground_truth"]) == ("r1", rating, False)


def test_a_one_sentence_project_gets_a_task_a_row_repeats_included(desk, write, tmp_path):
    rows = [("a", DENIED, "Finding"), ("a", DENIED, None), ("b", DENIED, "Evidence")]
    path = write("a.jsonl", [dict(zip(("doc", "text", "label"), row, strict=True)) for row in rows])
    one, other = desk("sentences"), desk("sentences")
    assert "documents added: 3, labels added: 2" in one.load(path)
    assert one.load(path) == "Transfer: documents there already: 3\n"
    one.run("export", "--out", tmp_path / "out.json")
    other.load(tmp_path / "out.json")
    assert [(row["doc"], row["text"], row.get("label")) for row in other.export("--format", "corpus")] == rows


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_a_revision_project_takes_drafts_and_judgments_and_its_own_export(desk, write, tmp_path, suffix):
    facts, draft, view = "Party A lent 500.", "The claim succeeds.", "Party A lent money. The claim succeeds."
    write("drafts.csv", f"ID;Facts;Draft\n007;{facts} It is unpaid.;{draft}\n008;...;{draft}\n")
    folder = write("judgments.jsonl", [{"id": 1, "facts": facts, "view": view, "masked": [0, 19]}]).parent
    one, other = desk("revision", ()), desk("revision", ())
    output = one.load(folder, code=1)
    assert "documents added: 1, judgments added: 1" in output
    assert "drafts.csv, line 3: The facts are empty" in output
    assert "documents there already: 1, judgments there already: 1" in one.load(folder, code=1)
    one.run("export", "--out", path := tmp_path / f"out.{suffix}")
    other.load(path)
    assert other.load(path) == "Transfer: documents there already: 2\n"
    assert comparable(other.export()) == comparable(one.export())
    with other.service.store.session() as session:
        (case,) = submitted_cases(session, other.project)
    assert (case.facts, case.draft, case.submissions[0].revised) == (facts, draft, view)


def test_only_documents_labelled_throughout_and_free_are_finished(desk, write):
    one = desk()
    one.load(write("a.jsonl", [{"title": n, "text": f"{SEEN}\n\n{n}.\n\n{DENIED}"} for n in "123"]))
    whole, partial, drafted = one.tasks()
    for task in (whole, partial, drafted):
        batch = one.lateral(task, "Evidence", SEEN)
    for task in (whole, drafted):
        batch = one.lateral(task, "Finding", DENIED)
    one.studio.call("POST", f"/api/tasks/{drafted.id}/drafts", {"result": []})
    tally = {"documents finished": 1, "labelled documents left to whoever is working on them": 1}
    assert finish_documents(one.service, one.project, dry_run=True) == tally
    assert not any(task.annotations for task in one.tasks())
    assert finish_documents(one.service, one.project) == tally
    assert "documents finished" not in finish_documents(one.service, one.project)
    (made,), *others = (task.annotations for task in one.tasks())
    assert (made.author, others) == (batch.author, [[], []])
    assert [(region.values, region.origin) for region in made.regions] == [
        (("Evidence",), Origin.LATERAL),
        (("Finding",), Origin.LATERAL),
    ]
