"""What pagers say, in words and in addresses."""

import re

OLDER = re.compile(
    r"\b(?:older|earlier|ältere|anciens|antigu?[oa]s|meno recenti|vecchi|oudere|starsze|äldre"
    r"|ældre|eldre|старые|ранее|(?:previous|past) (?:posts|entries|articles)"
    r"|(?:entradas|publicaciones) anteriores|articles précédents)\b"
    r"|以前の|過去の|前の投稿|较早|更早",
    re.IGNORECASE,
)
NEXT = re.compile(
    r"^\W*(?:go to |page |p[aá]gina )?(?:next|weiter|nächste|suivante?s?|siguientes?|próxim[oa]"
    r"|seguinte|successiv[aoi]|avanti|volgende|następn[aey]|nästa|næste|neste|seuraava|další"
    r"|sonraki|след\w*|далее|дальше|впер[её]д|(?:load|show) more|more (?:posts|stories|articles))"
    r"(?: \w+)?\W*$|^\W*(?:次|下一?[页頁]|다음)|^[›»>→⟶❯]{1,2}$",
    re.IGNORECASE,
)
BACK = re.compile(r"\bprev|^[‹«<←]$", re.IGNORECASE)  # on some blogs, back in time
NOT_ONWARD = re.compile(
    r"\b(?:newer|last|first|month|year|slide|neuere|letzte|dernière|última)\b", re.IGNORECASE
)
_PAGE_NUMBER = re.compile(
    r"(?:[/?&_-](?:paged?|seite|pagina|pg|pagenum[a-z_]{0,9}|pagen_\d|currentpage|offset"
    r"|(?:limit)?start|skip)[/=_-]?|/p|/index[-_]?)(\d{1,5})(?![\w-])",
    re.IGNORECASE,
)


def page_number(url: str) -> int:
    """The page number or offset in an address, or 0."""
    numbers = _PAGE_NUMBER.findall(url.partition("#")[0])
    return int(numbers[-1]) if numbers else 0
