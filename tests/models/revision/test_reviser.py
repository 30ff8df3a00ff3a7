from dataclasses import replace

import pytest

from glossator_models.errors import DamagedArtefactError, InputError
from glossator_models.revision.cases import Pair, pair_from_case
from glossator_models.revision.insertion import insert_sentence
from glossator_models.revision.reading import Reading
from glossator_models.revision.reviser import Reviser, forget, score_reviser, train_reviser
from glossator_models.revision.writer import source
from tests.loans import Loan

NEW = Loan(70)
FACTS = "经审理查明，2023年3月6日，被告李某向原告张某借款80000元。2023年10月12日，被告李某尚欠原告张某本金60000元。"
DRAFT = "本院认为，被告李某向原告张某借款80000元，借贷关系成立。借款应当返还。对原告的请求予以支持。"


def loans(count):
    return [pair_from_case(Loan(number).case) for number in range(count)]


def offered(revision):
    return [revision.sentence, *(one.sentence for one in revision.alternatives)]


def test_untrained_it_proposes_the_fact_that_the_draft_leaves_out():
    revision = Reviser.untrained().revise(FACTS, DRAFT)
    assert revision.suggested
    assert "被告李某尚欠原告张某本金60000元。" in revision.sentence
    assert revision.position == DRAFT.index("借款应当")
    assert "2023年10月12日，被告李某尚欠原告张某本金60000元。" in [FACTS[a:b] for a, b in revision.support]


def test_a_draft_that_tells_all_the_facts_lacks_nothing_but_still_gets_a_sentence():
    revision = Reviser.untrained().revise(NEW.facts, f"{NEW.facts} {NEW.closing}")
    assert (revision.suggested, revision.missing < 0.1) == (False, True)
    assert revision.sentence in NEW.facts


def test_a_given_position_is_kept_even_inside_a_sentence_and_the_formula_is_not_repeated():
    revision = Reviser.untrained().revise(FACTS, DRAFT, 5)
    assert (revision.position, revision.suggested) == (5, True)
    assert insert_sentence(DRAFT, revision.sentence, 5).count("本院认为") == 1


def test_alternatives_differ_and_each_has_its_own_support():
    revision = Reviser.untrained().revise(NEW.facts, NEW.draft)
    assert len(set(offered(revision))) == 3
    for one in (revision, *revision.alternatives):
        assert [NEW.facts[start:end] for start, end in one.support] == [one.sentence]


def test_figures_in_the_draft_that_the_facts_lack_are_flagged():
    draft = DRAFT.replace("80000", "88000")
    assert [draft[a:b] for a, b in Reviser.untrained().revise(FACTS, draft).unsupported] == ["88000元"]


def test_what_a_party_says_is_never_cut_from_its_speaker():
    facts = "被告李某辩称，借款已经还清，原告张某出具了收条。2023年3月6日，原告张某催款。"
    for sentence in offered(Reviser.untrained().revise(facts, "本院认为，原告张某是否出具收条存疑。借款应当还清。")):
        assert "辩称" in sentence or not ("还清" in sentence or "收条" in sentence)


def test_a_statement_never_falls_under_another_events_date():
    facts = (
        "2022年5月10日，原告与被告签订合同，2022年8月1日，被告验收货物。2022年12月20日，双方确认被告尚欠货款126000元。"
    )
    for sentence in offered(Reviser.untrained().revise(facts, "本院认为，2022年5月10日的合同有效。被告应付货款。")):
        if "5月10日" in sentence:
            assert ("尚欠" in sentence) <= ("12月20日" in sentence)
            assert ("验收" in sentence) <= ("8月1日" in sentence)


def test_the_last_sentence_of_fifty_pages_of_facts_can_be_proposed():
    filler = " ".join(f"Witness number {n} described weather near warehouse {n} at some length." for n in range(2200))
    last = "The borrower signed a valid loan agreement and still owes $9,100."
    facts = f"{filler} {last}"
    revision = Reviser.untrained().revise(facts, NEW.draft)
    assert (revision.sentence, revision.support) == (last, [(len(facts) - len(last), len(facts))])


@pytest.mark.parametrize(
    ("facts", "draft", "position", "message"),
    [
        (" \n", DRAFT, None, "facts are empty"),
        (FACTS, "。", None, "draft is empty"),
        (FACTS, DRAFT, 999, "Position 999 is outside"),
        ("fact " * 300_000, DRAFT, None, "limit is 1,000,000"),
    ],
    ids=["facts", "draft", "position", "size"],
)
def test_unusable_input_is_refused_with_its_cause(facts, draft, position, message):
    with pytest.raises(InputError, match=message):
        Reviser.untrained().revise(facts, draft, position)


@pytest.mark.parametrize(
    "text", ["甲", "a", "1", "证据如下：", "⟨被告#1⟩欠款", "“未闭合，引号", "😀 paid \ud83d", "经查，，，。"]
)
def test_odd_text_gets_a_sentence_from_itself(text):
    assert Reviser.untrained().revise(text, text).sentence[:1] == text[:1]


def test_five_pairs_teach_the_wording_the_gap_and_when_nothing_is_missing(tmp_path):
    train_reviser(loans(5), tmp_path)
    reviser = Reviser.load(tmp_path)
    revision = reviser.revise(NEW.facts, NEW.draft)
    assert insert_sentence(NEW.draft, revision.sentence, revision.position) == NEW.view
    assert [NEW.facts[start:end] for start, end in revision.support] == [NEW.unpaid]
    assert revision.suggested
    assert not reviser.revise(NEW.facts, NEW.view).suggested
    held_out = [pair_from_case(NEW.case)]
    assert score_reviser(reviser, held_out) > 0.9 > 0.7 > score_reviser(Reviser.untrained(), held_out)


def test_english_precedents_are_not_offered_for_a_chinese_case(tmp_path):
    assert not any("court" in text for text in offered(train_reviser(loans(15), tmp_path).revise(FACTS, DRAFT)))


def test_nothing_is_missing_pairs_lower_the_probability(tmp_path):
    pairs = [replace(pair, sentence=None, position=None) for pair in loans(40)]
    pairs += [Pair(str(n), FACTS, DRAFT, "被告尚欠本金。", DRAFT.index("借款应当")) for n in range(5)]
    before = Reviser.untrained().revise(NEW.facts, NEW.draft).missing
    assert train_reviser(pairs, tmp_path).revise(NEW.facts, NEW.draft).missing < before - 0.05


def test_a_precedent_left_out_or_forgotten_is_not_used_and_leaves_the_disk(tmp_path):
    other = Pair("other", FACTS, DRAFT, "被告李某尚欠本金60000元。", DRAFT.index("借款应当"))
    reviser = train_reviser([*loans(1), other], tmp_path)
    assert reviser.revise(NEW.facts, NEW.draft).sentence == NEW.sentence
    assert NEW.sentence not in offered(reviser.revise(NEW.facts, NEW.draft, without={"loan-0"}))

    def stored():
        return b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())

    assert b"letters of demand" in stored()
    forget(tmp_path, {"loan-0"})
    assert b"letters of demand" not in stored()
    assert [case.id for case in Reviser.load(tmp_path).precedents.cases] == ["other"]


def test_a_truncated_model_is_reported_as_damaged(tmp_path):
    train_reviser(loans(5), tmp_path)
    for name in ("views.npz", "trees.json", "precedents.json"):
        [path] = tmp_path.rglob(name)
        whole = path.read_bytes()
        path.write_bytes(whole[:40])
        with pytest.raises(DamagedArtefactError):
            Reviser.load(tmp_path)
        path.write_bytes(whole)


def test_training_that_was_stopped_resumes_and_its_seq2seq_writes_with_slots(tmp_path, monkeypatch):
    monkeypatch.setattr("glossator_models.revision.seq2seq.training.CHECKPOINT_SECONDS", 0)
    steps = []

    def stop_once(stage, done, total):
        if "seq2seq" in stage:
            steps.append(done)
            if steps == list(range(6)):
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_reviser(loans(40), tmp_path, stop_once)
    train_reviser(loans(40), tmp_path, stop_once)
    assert steps[6] == 5
    assert not (tmp_path / "checkpoints").exists()

    reviser, reading = Reviser.load(tmp_path), Reading.of(NEW.facts, NEW.draft)
    written = reviser.learnt.writer.write(source(reading, 2, reviser.precedents))[0].sentence.hidden
    assert NEW.owed not in written
    assert reading.slots.refill(written) == NEW.sentence
    # With every precedent left out, the wording can only have come from the seq2seq.
    without = {f"loan-{number}" for number in range(40)}
    assert NEW.sentence in offered(reviser.revise(NEW.facts, NEW.draft, len(NEW.opening) + 1, without=without))
