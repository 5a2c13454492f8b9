"""Ranges of characters, for use inside the brackets of a pattern."""

# Scripts that put no spaces between words, or none before particles: a word may be anywhere.
UNSPACED = (
    r"\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
    r"\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
)
