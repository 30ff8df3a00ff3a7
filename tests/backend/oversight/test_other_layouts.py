"""The manager's pages and review tasks, for one-sentence tasks and for trees of labels."""

import pytest

from tests.backend.oversight.test_audit_and_map import PARTS, RULE, audited, gold, labels_of, press
from tests.backend.review.desk import Desk
from tests.payloads import Caller, run_jobs

TEXT = '<Text name="body" value="$decision"/>'
FLAT = '<Choice value="Evidence"/><Choice value="Finding"/><Choice value="Rule"/>'
TREE = (
    '<Choice value="Evidence"/><Choice value="Law" alias="l"><Choice value="Finding"/><Choice value="Rule"/></Choice>'
)
CONTROLS = {
    "choices": f'<Choices name="role" toName="body">{FLAT}</Choices>',
    "tree": f'<Taxonomy name="role" toName="body">{TREE}</Taxonomy>',
    "tree of spans": f'<Taxonomy name="role" toName="body" labeling="true">{TREE}</Taxonomy>',
}


@pytest.fixture(params=CONTROLS)
def layout(request):
    return request.param


@pytest.fixture
def caller(client, layout):
    return Caller(client, f"<View>{TEXT}{CONTROLS[layout]}</View>")


def named(layout, label):
    return label if layout == "choices" or label == "Evidence" else f"Law > {label}"


def result(layout, text, label):
    kind = "choices" if layout == "choices" else "taxonomy"
    value = {kind: [label] if layout == "choices" else [[label] if label == "Evidence" else ["l", label]]}
    if layout == "tree of spans":
        value |= {"start": 0, "end": len(text), "text": text}
    return [{"from_name": "role", "to_name": "body", "type": kind, "value": value}]


@pytest.fixture
def manager(manage, caller, layout):
    """A task a sentence. The rule is labelled Finding in the last of its five."""
    labelled = [pair for part in PARTS for pair in (gold(part) | ({RULE: "Finding"} if part == "neck" else {})).items()]
    manager = manage(*(text for text, _ in labelled))
    for task, (text, label) in enumerate(labelled, 1):
        caller.annotate(task, result(layout, text, label), lead_time=5)
    return manager


def test_the_audit_settles_the_odd_one_and_the_project_page_and_map_follow(manager, layout):
    rule = named(layout, "Rule")
    assert f"{rule} 4 27%" in manager.read("project", "labels")
    (card,) = audited(manager)

    press(manager, card, f"Both {rule}")

    assert labels_of(manager, RULE) == [rule] * 5
    assert f"{rule} 5 33%" in manager.read("project", "labels")
    manager.open("map")
    assert not run_jobs(manager.service, "map")
    points = manager.client.get("/projects/1/map/points").json["points"]
    assert [(point["label"], point["weight"]) for point in points if point["text"] == RULE] == [
        (manager.project.layout.names.index(rule), 5)
    ]


def test_a_second_persons_other_label_is_a_disagreement(manager, caller, layout):
    caller.annotate(1, result(layout, caller.tasks[1]["data"]["decision"], "Finding"), author=2, lead_time=5)
    (card,) = manager.open("audit").xpath("//article")
    assert {"Evidence", named(layout, "Finding")} <= set(card.xpath(".//button/@data-label"))
    assert "From 1 task that" in manager.read("project", "agreement")


def test_a_review_task_proposes_the_label_by_its_full_name_and_labels_every_copy(service, caller, monkeypatch, layout):
    desk, rule = Desk(service, caller, monkeypatch), named(layout, "Rule")
    desk.connect()
    first, *_ = caller.add(*[RULE] * 4)
    caller.annotate(first, result(layout, RULE, "Rule"))
    desk.work()

    task = desk.offering(RULE)
    assert [label["alias"] for label in task["data"]["labels"] if label["selected"]] == [rule]
    desk.submit(task, rule)
    assert desk.labels() == {(number, RULE): rule for number in (1, 2, 3, 4)}
