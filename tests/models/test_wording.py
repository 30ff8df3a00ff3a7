from glossator_models.wording import wording_matrix


def columns(text):
    return set(wording_matrix([text]).indices.tolist())


def test_a_row_has_a_one_for_each_distinct_token_and_pair():
    # it, is, the full stop; start-it, it-is, is-it, is-stop
    assert wording_matrix(["It is it is."]).data.tolist() == [1] * 7


def test_case_and_the_value_of_digits_do_not_matter_but_punctuation_and_order_do():
    assert columns("See 38 U.S.C. § 1110") == columns("see 42 u.s.c. § 1983")
    assert columns("it fails") < columns("it fails.")
    assert len(columns("it fails") & columns("fails it")) == 2


def test_chinese_is_taken_a_character_at_a_time():
    assert len(columns("本院认为") & columns("原告认为")) == 3


def test_a_row_does_not_depend_on_the_rows_around_it():
    texts = ["The appeal fails.", "", "Costs follow."] * 3_400
    matrix = wording_matrix(texts)
    assert (matrix[-3:] != wording_matrix(texts[:3])).nnz == 0
    assert set(matrix[[2]].indices.tolist()) == columns("Costs follow.")
    assert wording_matrix([]).shape[0] == 0
