import pytest

from collection.extraction.pdf.characters import clean


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("eﬃcient ﬂow", "efficient flow"),
        ("de\x0cned \x1crst", "defined first"),
        ("/T_he /f_irst /one.oldstyle", "The first 1"),
        ("na¨ıve caf´e cr`eme fac¸ade ´etude", "naïve café crème façade étude"),
        ("a\x00b \ud800 c", "ab c"),
    ],
)
def test_characters_are_mended(printed, expected):
    assert clean(printed) == expected


@pytest.mark.parametrize("text", ["run `echo` now", "it´s x² ½", "https://example.org/˜a/f_i"])
def test_sound_text_is_left_alone(text):
    assert clean(text) == text
