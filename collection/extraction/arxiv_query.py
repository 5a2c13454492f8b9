"""Spells an editor's query so that arXiv reads it as it was meant."""

import re

_OPERATORS = {"AND", "OR", "ANDNOT"}
_TOKEN = re.compile(r'[()]|(?:\w+:)?(?:"[^"]*"|\[[^\]]*\])|[^\s()]+')
_FIELD = re.compile(r"\w+:")
_AS_IN_ADDRESSES = re.compile(r"\+(?:AND\+NOT|AND|OR|ANDNOT|NOT)\+")
_LONE_NOT = "The query's NOT needs a term before it to leave out from, as in “a NOT b”."


def quote_query(query: str) -> str:
    """arXiv joins loose words with OR, so `ti:digital twin` becomes `ti:"digital twin"`."""
    query = _AS_IN_ADDRESSES.sub(
        lambda found: found[0].replace("+", " "), re.sub(r"[“”„]", '"', query)
    )
    if query.count('"') % 2:
        raise ValueError("The query has a quotation mark that is never closed.")
    tokens = _TOKEN.findall(re.sub(r"(?<=\w:)\s+", "", query))
    _check_parentheses(tokens)
    terms: list[list[str]] = []
    for token in _with_operators(tokens):
        if terms and _is_loose(token) and not _FIELD.match(token) and _is_loose(terms[-1][0]):
            terms[-1].append(token)
        else:
            terms.append([token])
    return " ".join(map(_spell, terms)).replace("( ", "(").replace(" )", ")").replace(": (", ":(")


def _with_operators(tokens: list[str]) -> list[str]:
    """Spells NOT as ANDNOT. In lower case, a word is an operator only before a field or a group."""
    spelled: list[str] = []
    for token in reversed(tokens):
        following = spelled[-1] if spelled else ""
        starts_term = following in ("(", "NOT") or _FIELD.match(following)
        if token.upper() in {*_OPERATORS, "NOT"} and starts_term:
            token = token.upper()
        if following == "NOT":
            if token in {"OR", "ANDNOT", "NOT", "("} or token.endswith(":"):
                raise ValueError(_LONE_NOT)
            spelled[-1] = "ANDNOT"
            if token == "AND":
                continue
        spelled.append(token)
    if spelled[-1:] == ["NOT"]:
        raise ValueError(_LONE_NOT)
    return spelled[::-1]


def _is_loose(token: str) -> bool:
    return token not in {*_OPERATORS, "(", ")"} and not token.endswith(('"', "]", ":"))


def _spell(words: list[str]) -> str:
    if len(words) == 1:
        return words[0]
    field = match[0] if (match := _FIELD.match(words[0])) else ""
    return f'{field}"{" ".join(words).removeprefix(field)}"'


def _check_parentheses(tokens: list[str]) -> None:
    depth = 0
    for token in tokens:
        depth += {"(": 1, ")": -1}.get(token, 0)
        if depth < 0:
            break
    if depth:
        raise ValueError("The query's parentheses do not pair up.")
