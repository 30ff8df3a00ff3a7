"""The demo's drafts show what their README says they do."""

import json
from importlib.resources import files

from click.testing import CliRunner

from glossator.commands import main


def test_the_untrained_reviser_proposes_for_every_draft_but_the_complete_one():
    result = CliRunner().invoke(main, ["revise", str(files("glossator") / "samples" / "drafts.jsonl")])
    revised = {one["id"]: one for one in map(json.loads, result.stdout.splitlines())}

    assert [name for name, one in revised.items() if not one["suggested"]] == ["delivery"]
    assert [name for name, one in revised.items() if one["unsupported"]] == ["loan", "deposit", "goods-zh"]
    assert "15000元" in revised["wages-zh"]["sentence"]
