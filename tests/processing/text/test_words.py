import pytest

from processing.text.words import SPELLINGS, spaced_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("  The Café’s  co-op,\nre\u00adopened!", "the cafe s co op reopened"),
        ("Cafe\u0301 STRAßE Łódź ﬁne", "cafe strasse lodz fine"),
        ("Привет, МИР", "привет мир"),
        ("新しいGPUが登場。", "新 し い gpu が 登 場"),
        ("か\u3099", "が"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("C++ and C#, Ｃ＋＋", "c + + and c # c + +"),
        ("Acme™ CO₂", "acme co2"),
        ("a\x00b\ud800c ^d |e", "a b c d e"),
    ],
)
def test_words_lose_case_accents_and_punctuation(text, words):
    assert spaced_words(text) == words


def test_the_fast_way_spells_as_the_table_does():
    text = "x".join(map(chr, range(0x300)))
    assert spaced_words(text).split() == text.translate(SPELLINGS).split()
