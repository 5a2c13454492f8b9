import pytest

from processing.analysis.quotations import QuotationCheck

check = QuotationCheck(
    "The harbour’s wall is unsafe,\nsaid the pilot. It was ﬁxed. 港口的墙不安全。"
)


@pytest.mark.parametrize(
    "text",
    [
        'They say "the harbour\'s wall is unsafe, said the pilot".',
        "“The harbour’s wall … fixed.”",
        "“[The] wall is unsafe”",
        "It's the pilots' view that the town's wall is weak.",
        'A 5" pipe and a 7" pipe.',
        "他说「墙不安全」。",
    ],
)
def test_true_quotations_and_apostrophes_pass(text):
    assert check.passes(text)


@pytest.mark.parametrize(
    "text",
    [
        '"it fell"',
        "“it fell”",
        "„it fell“",
        "«it fell»",
        "'it didn't fall'",
        "‘it fell’",
        "「墙很好」",
    ],
)
def test_an_invented_quotation_fails_in_any_marks(text):
    assert not check.passes(f"They say {text}.")


def test_a_part_of_a_word_is_no_quotation():
    assert not check.passes('It is "safe".')


@pytest.mark.parametrize("invented", ['He said "All is well. Go home."', 'He said "go", twice.'])
def test_only_the_sentence_with_the_invented_quotation_goes(invented):
    kept = check.sentences_that_pass(f'It "is unsafe." {invented} Work began.')
    assert kept == 'It "is unsafe." Work began.'
