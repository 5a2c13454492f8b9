"""The words that dates are written with, in lower case."""

# English, German, French, Spanish, Italian, Portuguese, Dutch, Scandinavian, Polish and Russian.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari stycznia января",
    "february februar février fevrier febrero febbraio fevereiro februari lutego февраля",
    "march märz maerz mrz mars marzo março maart mrt marts marca марта",
    "april avril abril aprile kwietnia апреля",
    "may mai mayo maggio maio mei maj maja мая май",
    "june juni juin junio giugno junho czerwca июня июнь",
    "july juli juillet julio luglio julho lipca июля июль",
    "august août aout agosto augustus augusti sierpnia августа",
    "september septembre septiembre setiembre settembre setembro września сентября",
    "october oktober octobre octubre ottobre outubro października октября",
    "november novembre noviembre novembro listopada ноября",
    "december dezember décembre decembre diciembre dicembre dezembro desember grudnia декабря",
)
_SHORTEST_ABBREVIATION = 3
_AMBIGUOUS_ABBREVIATIONS = {"jui"}  # juin or juillet

MONTHS = {
    spelling: number
    for number, names in enumerate(_MONTH_NAMES, start=1)
    for spelling in (
        str(number),
        f"{number:02}",
        *(
            name[:length]
            for name in names.split()
            for length in range(_SHORTEST_ABBREVIATION, len(name) + 1)
        ),
    )
    if spelling not in _AMBIGUOUS_ABBREVIATIONS
}

# Names in wide use for more than one zone are left out on purpose: AST, BST, CST, GST and IST.
_ZONE_NAMES = {
    -10: "hst",
    -9: "akst",
    -8: "pst akdt",
    -7: "pdt mst",
    -6: "mdt",
    -5: "est cdt",
    -4: "edt",
    -3: "brt",
    0: "z ut utc gmt wet",
    1: "cet mez west wat",
    2: "cest mesz eet sast",
    3: "eest msk eat",
    5: "pkt",
    7: "wib",
    8: "hkt sgt awst pht",
    9: "jst kst",
    9.5: "acst",
    10: "aest",
    10.5: "acdt",
    11: "aedt",
    12: "nzst",
    13: "nzdt",
}
ZONE_HOURS = {name: hours for hours, names in _ZONE_NAMES.items() for name in names.split()}
ZONE_REGIONS = {"et": "America/New_York", "ct": "America/Chicago", "pt": "America/Los_Angeles"}

# Words that may follow a time of day without saying anything about its zone.
NOT_ZONES = {"by", "on", "von", "par", "por"} | {
    name[:length]
    for name in ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
    for length in (3, None)
}
