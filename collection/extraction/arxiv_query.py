"""Spells an editor's query so that arXiv reads it as it was meant."""

import re

_OPERATORS = {"AND", "OR", "ANDNOT"}
_TOKEN = re.compile(r'[()]|(?:\w+:)?(?:"[^"]*"|\[[^\]]*\])|[^\s()]+')
_FIELD = re.compile(r"\w+:")
_AS_IN_ADDRESSES = re.compile(r"\+(AND|OR|ANDNOT)\+")


def quote_query(query: str) -> str:
    """arXiv joins loose words with OR, so `ti:digital twin` becomes `ti:"digital twin"`."""
    query = _AS_IN_ADDRESSES.sub(r" \1 ", re.sub(r"[“”„]", '"', query))
    if query.count('"') % 2:
        raise ValueError("The query has a quotation mark that is never closed.")
    tokens = _TOKEN.findall(re.sub(r"(?<=\w:)\s+", "", query))
    _check_parentheses(tokens)
    terms: list[list[str]] = []
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if token.upper() in _OPERATORS and (following == "(" or _FIELD.match(following)):
            token = token.upper()
        if terms and _is_loose(token) and not _FIELD.match(token) and _is_loose(terms[-1][0]):
            terms[-1].append(token)
        else:
            terms.append([token])
    return " ".join(map(_spell, terms)).replace("( ", "(").replace(" )", ")").replace(": (", ":(")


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
