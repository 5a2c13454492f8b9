"""Recognises the stock phrases that sites put in and under their articles."""

import re

MAX_NOTICE_CHARS = 350
MAX_CLOSER_CHARS = 60

_LABEL = re.compile(
    r"""\W*(?:
      (?: (?:read|see)\ (?:more|also|next) | also\ (?:read|see) | related(?:\ \w+)? | more
        | (?:lesen\ sie|lies)\ (?:auch|mehr) | auch\ interessant | mehr\ zum\ thema
        | (?:à\ )?lire\ aussi | (?:lee|lea|leer)\ (?:también|más) | leia\ (?:também|mais)
        | leggi\ anche | lees\ ook | (?:czytaj|zobacz)\ (?:też|także|również|więcej)
        | (?:cover\ |featured\ |header\ )?(?:photos?|image|picture|illustration)
          (?:\ credits?|\ source)?
        | (?:titel|beitrags|symbol)?(?:bild|fotos?)(?:quelle|nachweis)?
        | credits? | tags? | filed\ under | disclosure | share(?:\ this)?
      )\s*:
    | (?: advertisement | anzeige | werbung | publicité | publicidad | reklama | sponsored
        | share(?:\ this(?:\ \w+)?)? | teilen | loading
      )\W*$
    | follow\ .{0,40}\ on\ (?:twitter|facebook|instagram|x\b) | follow\ us | folge?n?\ (?:sie\ )?uns
    | (?:last\ )?(?:updated|published|posted|veröffentlicht|aktualisiert)\b.{0,25}\d.{0,40}$
    | this\ entry\ was\ posted | dieser\ beitrag\ wurde\ (?:am|unter)
    )""",
    re.VERBOSE,
)
# Each pattern runs only on text that holds its cue, since searching is the slow part.
_NOTICES = {
    cue: re.compile(pattern)
    for cue, pattern in {
        "©": r"^©|©.{0,80}$",
        "rights reserved": r"all rights reserved",
        "affiliate": r"affiliate[ -]links?",
        "commission": r"(?:may|might) (?:earn|receive) an? (?:small |affiliate )?commission",
        "newsletter": r"(?:subscribe|sign(?:ing)? up)\b.{0,50}newsletter"
        r"|newsletter.{0,50}(?:abonn|anmeld|subscribe|sign up)"
        r"|\b(?:our|unseren|notre|nuestr[oa]) (?:\w+ )?newsletter",
        "inhalt": r"(?:externe[nr]?|empfohlener?) (?:\w+ )?inhalte?\b",
        "werbung": r"(?:enthält|unbezahlte|unbeauftragte) werbung",
        "unterstütz": r"^(?:jetzt )?unterstützen? (?:sie )?uns",
        "support": r"^(?:please )?support (?:us|our|independent|local)\b",
        "javascript": r"enable javascript|javascript (?:aktivier|is (?:disabled|required))",
        "your browser": r"^your browser does",
        "the latest": r"(?:get|for) the latest (?:news|stories)",
    }.items()
}
_CLOSER = re.compile(
    r"""\W*(?:
      related(?:\ (?:articles?|content|posts?|stories))? | share\ this.*
    | you\ (?:may|might)\ also\ (?:like|enjoy|be\ interested.*)
    | (?:more|similar|recent|latest|popular|recommended)\ (?:articles|posts|stories|news)
    | about\ the\ authors? | leave\ a\ (?:reply|comment) | \d+\ (?:comments?|kommentare?|responses)
    | über\ (?:den|die)\ autor\w* | schreibe\ einen\ kommentar
    | (?:das\ )?könnte\ (?:sie|dich|dir|ihnen)\ auch\ .*
    | (?:ähnliche|weitere|verwandte)\ (?:artikel|beiträge|themen)
    | articles\ similaires | (?:artículos|entradas|noticias)\ relacionad[oa]s
    )\W*""",
    re.VERBOSE,
)


def is_notice(text: str) -> bool:
    """A credit, a pointer to other articles, or a plea to follow or subscribe."""
    if len(text) > MAX_NOTICE_CHARS:
        return False
    text = text.lower()
    for cue, pattern in _NOTICES.items():
        if cue in text and pattern.search(text):
            return True
    return bool(_LABEL.match(text))


def is_closer(text: str) -> bool:
    """A heading for what comes after an article, such as "Related posts"."""
    return len(text) <= MAX_CLOSER_CHARS and bool(_CLOSER.fullmatch(text.lower()))
