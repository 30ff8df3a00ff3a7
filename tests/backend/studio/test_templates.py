import pytest
from defusedxml import ElementTree

from glossator.studio.layout import PANEL, read_layout
from glossator.studio.templates import make_config, with_tools

OWN = """<View>
\t<!-- as the manager wrote it -->
  <Labels name='role' toName='body'><Label value="A &amp; B"/></Labels><Text name="body" value="$case.text"/>
</View>
<!-- </View> -->
"""


def link(config):
    return ElementTree.fromstring(config).find(".//a").get("href")


@pytest.mark.parametrize("template", ["documents", "sentences", "taxonomy"])
def test_each_template_has_the_probe_and_needs_no_field_but_the_text(template):
    config = with_tools(make_config(template, ["A", "B"]), "http://pages.invalid/", 7)
    layout = read_layout(config)
    assert layout.names == ["A", "B"]
    assert (layout.controls["glossator_probe"].probe, layout.controls[PANEL].type) == (True, "textarea")
    assert link(config) == "http://pages.invalid/lateral?project=7&length=$text.length"
    assert config.count("$") == config.count("$text")


def test_each_label_of_a_tree_has_a_colour_of_its_own():
    labels = read_layout(make_config(None, ["A", "B > C", "B > D"])).labelling.labels
    assert len({label.colour for label in labels if label.name != "B"} - {None}) == 3


def test_a_config_of_ones_own_gains_the_tools_once_and_is_otherwise_untouched():
    config = with_tools(OWN, "http://old.invalid", 7)
    head, tail = OWN.split("</View>", 1)
    assert config.startswith(head)
    assert config.endswith("</View>" + tail)
    assert read_layout(config).main == read_layout(OWN).main
    assert read_layout(config).controls["glossator_probe"].to_name == "body"
    assert with_tools(config, "http://old.invalid", 7) == config
    moved = with_tools(config, "https://new.invalid", 7)
    assert moved == config.replace("http://old.invalid", "https://new.invalid")
    assert link(moved) == "https://new.invalid/lateral?project=7&length=$case.text.length"
