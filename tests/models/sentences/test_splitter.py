import json
import textwrap
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glossator_models.sentences import split_document, split_sentences
from glossator_models.sentences.splitter import LONGEST_SENTENCE


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


def assert_cut_at_bars(marked):
    """Each | in `marked` is a boundary, and there is no other."""
    assert sentences(marked.replace("|", "")) == [piece.strip() for piece in marked.split("|")]


@pytest.mark.parametrize(
    "marked",
    [
        "The test is met.| 38 U.S.C.A. § 1110.| See Alpha v. Beta, 12 Vet. App. 369 (1999).| It applies.",
        "See Fed. R. Civ. P. 56(c).| Id. at 4.| Id.| Counsel agreed.",
        "Alpha Corp. v. Beta Prods. Co., 185 F. 3d 1341 (D. Mass. Feb. 8, 2008), is in point.",
        "Mr. A relied on the prior art.| Counsel said no.| Claim No. 12 was struck out.",
        "The claimant lives in the U.S.| The U.S. Army paid $3.50 at 4 p.m. on Jan. 5.",
        "See U.S. Const., Art. I, § 8, cl. 8.| I agree.",
        "[2019] EWCA Civ 12 is binding.| Under Sec. 302 I.P.C. the fine is Rs. 500.",
        "The FDA wrote twice.| Nobody answered the FDA.| Letters went astray.",
        "It was filed late.| eBay objected.| The court agreed.|The appeal failed.",
        "the tenant paid under s. 12 of the act.| the landlord did not.",
    ],
)
def test_citations_and_abbreviations_stay_whole(marked):
    assert_cut_at_bars(marked)


@pytest.mark.parametrize(
    "marked",
    [
        'The witness said, "I left."| "Why?" counsel asked.',
        'The rule covers "any use." (emphasis added).| It is wide.| (No one disputes it.)| We agree.',
        "The duty is . . . Absolute in form . . . .| Nothing limits it.",
        "It was called a 'sale.' \"| Nobody objected.",
        "The point was conceded.3| Counsel withdrew it.[4]| “It is moot.”5| We agree.",
        "Version 2.1 Beta was sold.| See n.3 Above.",
    ],
)
def test_closing_quotes_and_footnote_numbers_stay_with_their_sentence(marked):
    assert_cut_at_bars(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "FINDINGS OF FACT|\n\n1.|  The rent was paid.|\n2.|  The keys were not returned.",
        "II.| Analysis|\nA.| Liability|\nThe claim fails.|\nB.| Damages|\n(a)| None are due.",
        "So ordered.|\n\nK. Clerk, Counsel",
        "[12]| The appeal fails.| *633| Costs follow.|\n3.1| Interest runs.|\n4 |The note is brief.",
        "Filed: 1 May 2020|    Decided: 2 June 2020|\nCounsel for the tenant:\tNone",
        "PARTY A, Appellant,\n\nv.\n\nPARTY B, Respondent.|\n\nNo. 15-556.",
        "On appeal from the\nHousing Tribunal|\n\n______\n\n* * *|\nORDER",
        "The court weighs:|\n(1) the purpose;\n(2) the amount; and\n(3) the effect.|\nAll favour the tenant.",
    ],
)
def test_headings_and_paragraph_numbers_stand_alone(marked):
    assert_cut_at_bars(marked)


PARAGRAPH = [
    "The tenant wrote to the Housing Appeals Tribunal in March 2019 and asked it to set aside the order.",
    "See Party A v. Party B, 248 U. S. 90, 97 (1918); Party C v. Party D, 12 Vet. App. 369 (1999).",
    "The landlord did not answer the letter, which is now in the bundle as Exhibit 4.",
    "Nothing turns on the delay, because the tribunal would have refused the request in any event.",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n\n"])
def test_hard_wrapping_changes_no_sentence(newline):
    for width in range(40, 100):
        body = textwrap.wrap(" ".join(PARAGRAPH), width)
        text = newline.join(["Reasons", *body, "", "The order", *body])
        unwrapped = [" ".join(sentence.split()) for sentence in sentences(text)]
        assert unwrapped == ["Reasons", *PARAGRAPH, "The order", *PARAGRAPH], width


@pytest.mark.parametrize(
    "marked",
    [
        "民事判决书|\n本院认为，被告称：“我没有借款。”|利率为3.5%！|是否成立？|不成立。",
        "依照“不得进口。”的规定，被告应当退款。|判决如下：|\n一、退还货款；|\n二、驳回其他请求。",
        '甲说"不成立。"|"好"是乙的答复。|真的吗?|是的。',
        "原告提交了Alpha v. Beta一案的判决书。|The court agreed.| It relied on Art. 5.| 本院予以采信。",
        "本院认为，原告与被告之间的借款合同合法有\n效，双方均应当按照约定全面履行各自的义务\n并承担责任。|被告未还款。",
    ],
)
def test_chinese_sentences_end_at_their_own_punctuation(marked):
    assert_cut_at_bars(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "Die Klägerin kündigte am 3. Mai 2019 gem. § 573 Abs. 2 Nr. 2 BGB.| Das Gericht wies die Klage ab "
        "(vgl. BGH, Urt. v. 12. März 2015, Rn. 17 ff.).| Maßgeblich ist Art. 3 Abs. 1.| Hiernach ist der "
        "2. Senat zuständig.| Der Zeuge sagte: „Er war alt.“| Niemand half ihm.|\n3. Mai 2019 war der Tag.",
        "Vu l'art. L. 1235-3 du code du travail, M. X a saisi la cour.| Elle a jugé que « la faute est "
        "grave. »| Voir Cass. civ. 1re, 12 janv. 2010, Bull. civ. I, n° 5.| Est-il recevable ?| Non.",
        "El Sr. A interpuso recurso conforme al art. 24.1 ante el Excmo. Tribunal.| ¿Procede la nulidad?| "
        "Véase la pág. 12 de la sentencia núm. 45/2010.| Nada consta en el acta.",
        "Il ricorso è proposto dall'avv. Tizio ai sensi dell'art. 360, co. 1, n. 3, c.p.c. contro la "
        "sentenza.| Si veda Cass. civ., Sez. Un., n. 26972.| Nessuna spesa è dovuta.",
        "De rechtbank verwijst naar art. 6:162 BW en r.o. 4.2 van het vonnis d.d. 3 mei 2019.| Eiser zegt "
        "dat mr. A. hem bijstond.| Zie Stb. 2004, blz. 3.| Gedaagde betwist dat.| Niets is gebleken.",
        "O Sr. A interpôs recurso nos termos do art. 5.º, inc. II, da Constituição.| Conforme consta a "
        "fls. 23, o Exmo. Juiz indeferiu o pedido.| Nada mais foi dito.",
        "Суд рассмотрел дело по ст. 15 ГК РФ.| Иск удовлетворён.",
    ],
    ids=["de", "fr", "es", "it", "nl", "pt", "ru"],
)
def test_european_abbreviations_and_ordinals_stay_whole(marked):
    assert_cut_at_bars(marked)


def test_an_overlong_run_is_cut_at_its_strongest_pause():
    clause = "the rent, the deposit and the keys " * 20 + "were late;"
    assert sentences(" ".join([clause] * 4)) == [f"{clause} {clause}"] * 2


def test_a_run_without_spaces_is_cut_at_the_limit():
    assert list(map(len, sentences("法" * 4500))) == [LONGEST_SENTENCE, LONGEST_SENTENCE, 500]


def test_a_document_holds_code_point_offsets():
    document = split_document("key", "  𠮷 signed 😀 it.\r\nIt failed. ")
    assert (document.key, document.sentences) == ("key", ["𠮷 signed 😀 it.", "It failed."])
    assert document.starts == [2, 18]


def test_the_sample_decisions_are_labelled_sentence_by_sentence():
    lines = (files("glossator") / "samples/decisions.jsonl").read_text(encoding="utf-8").splitlines()
    labelled = [decision for decision in map(json.loads, lines) if decision["spans"]]
    assert len(labelled) == 4
    for decision in labelled:
        assert [(span["start"], span["end"]) for span in decision["spans"]] == split_sentences(decision["text"])


PIECES = [
    *".!?…。！\"'“”»()[]*§;:,_ \t\n\r\f\x00\x1c\x85\xa0\u2028\u3000\ufeff\ud800😀法",
    *["\r\n", "\n\n", ". ", " . . .", "   ", "1.", "(a)", "A.", "[3]", "*12", "12", "v.", "Id.", "U.S."],
    *["The ", "court", " of the\n", "Tech", "本院认为，", "Die Klage wird abgewiesen. ", "Суд", "x" * 1100],
]


@settings(derandomize=True, database=None, deadline=None, max_examples=600)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60).map("".join))
def test_spans_are_ordered_trimmed_bounded_and_lose_nothing(text):
    previous_end = 0
    for start, end in split_sentences(text):
        assert previous_end <= start < end <= min(len(text), start + LONGEST_SENTENCE)
        assert text[start:end] == text[start:end].strip()
        assert text[previous_end:start].strip() == ""
        previous_end = end
    assert text[previous_end:].strip() == ""
