import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glossator.studio.layout import Kind, read_layout
from glossator.studio.templates import make_config

TEXT = '<Text name="doc" value="$body"/>'


def test_names_come_from_the_config_whatever_their_case():
    layout = read_layout(f'<View>{TEXT}<labels name="r" toname="doc"><Label value="Rule" alias="R"/></labels></View>')
    control = layout.labelling
    assert (control.name, control.to_name, control.field, control.spans) == ("r", "doc", "body", True)
    assert control.label_names == {"R": "Rule"}


def test_sentence_labels_are_preferred_to_a_choice_about_the_document_and_to_the_probe():
    layout = read_layout(
        f'<View>{TEXT}<Choices name="outcome" toName="doc"><Choice value="Granted"/></Choices>'
        '<Labels name="probe" toName="doc" smartOnly="true"><Label value="Find similar"/></Labels>'
        '<Labels name="role" toName="doc"><View><Label value="Rule"/></View></Labels></View>'
    )
    assert (layout.labelling.name, layout.names) == ("role", ["Rule"])


def test_a_taxonomy_offers_every_node():
    layout = read_layout(make_config(None, ["Reasoning > Finding", "Reasoning>Rule", "Evidence"]))
    assert layout.names == ["Reasoning", "Reasoning > Finding", "Reasoning > Rule", "Evidence"]
    assert layout.labelling.spans


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("", "no labelling config"),
        ("<View></View>", "no labels on plain text"),
        ('<View><HyperText name="h" value="$h"/><HyperTextLabels name="l" toName="h"/></View>', "hypertext"),
        (f'<View>{TEXT}<Labels name="l" toName="doc" value="$dynamic"/></View>', "written in the config"),
        ("<View><Text></View>", "not plain XML"),
        ('<!DOCTYPE v [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><View>&b;</View>', "not plain XML"),
        ("<View>" * 5000 + "</View>" * 5000, "nested more than"),
    ],
    ids=range(7),
)
def test_an_unsupported_config_says_why_and_what_is_needed(config, cause):
    layout = read_layout(config)
    assert layout.kind is Kind.UNSUPPORTED
    assert cause in layout.problem
    assert "<Labels>, <Choices> or <Taxonomy>" in layout.problem


names = st.text(st.characters(categories=["L", "N", "P", "S"], exclude_characters=">"), min_size=1, max_size=8)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(names, min_size=1, max_size=6, unique=True), st.sampled_from(["documents", "sentences", "taxonomy"]))
def test_any_labels_come_back_from_their_template(labels, template):
    assert read_layout(make_config(template, labels)).names == labels


pieces = ["<View>", "</View>", TEXT, '<Labels name="l" toName="doc">', "</Labels>", '<Label value="A"/>', "&", "\0"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(pieces), max_size=8).map("".join))
def test_any_config_gives_either_labels_or_a_problem(config):
    layout = read_layout(config)
    assert bool(layout.names) != bool(layout.problem)
