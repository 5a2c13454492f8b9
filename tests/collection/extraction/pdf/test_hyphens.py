import pytest

from collection.extraction.pdf.hyphens import Spelling


@pytest.mark.parametrize(
    ("lines", "elsewhere", "joined"),
    [
        ("the exper-|iment", "", "the experiment"),
        ("INTRO-|DUCTION", "", "INTRODUCTION"),
        ("re-|sign", "re-sign", "re-sign"),
        ("data-|set", "data set dataset", "dataset"),
        ("low-|energy", "low on energy", "low-energy"),
        ("some-|what", "some of what", "somewhat"),
        ("self-|sown", "", "self-sown"),
        ("state-of-|the-art", "", "state-of-the-art"),
        ("north-|European", "", "north-European"),
        ("type-|2 soil", "", "type-2 soil"),
        ("short-|and long-term", "", "short- and long-term"),
        ("one -|two", "", "one - two"),
        ("gar\N{SOFT HYPHEN}|den", "", "garden"),
    ],
)
def test_only_real_hyphens_are_kept(lines, elsewhere, joined):
    lines = lines.split("|")
    assert Spelling([elsewhere, *lines]).join(lines) == joined
