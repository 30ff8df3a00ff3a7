import json

import pytest
from click.testing import CliRunner

from glossator.commands import main

CASE = {
    "id": 7,
    "cause": "借款",
    "facts": "甲与乙是朋友。乙向甲借款5000元，至今未还。",
    "view": "本院认为，合同有效。乙向甲借款5000元，至今未还，应当偿还。",
}


def run(records, *options):
    lines = "".join(json.dumps(record) + "\n" for record in records)
    result = CliRunner().invoke(main, ["drafts", "-", *options], input=lines)
    return result, [json.loads(line) for line in result.stdout.splitlines()]


def test_each_case_is_printed_whole_and_a_given_mask_is_kept():
    _, printed = run([CASE, {**CASE, "id": "8", "masked": [0, 10]}])
    assert printed == [{**CASE, "masked": [10, 31]}, {**CASE, "id": "8", "masked": [0, 10]}]


def test_again_replaces_a_given_mask():
    _, printed = run([{**CASE, "masked": [0, 999]}], "--again")
    assert printed == [{**CASE, "masked": [10, 31]}]


@pytest.mark.parametrize("field", ["facts", "view"])
def test_an_empty_case_stops_the_command_before_any_output(field):
    result, printed = run([CASE, {**CASE, "id": 8, field: " "}])
    assert (result.exit_code, printed) == (1, [])
    assert field in result.stderr
