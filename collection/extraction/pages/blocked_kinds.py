"""The kinds of page that stand in an article's place, and the features that each is known by."""

from dataclasses import dataclass

from collection.extraction import results


@dataclass(frozen=True, slots=True)
class BlockedKind:
    """The features are patterns in lower case. They stay uncompiled until a page is in doubt."""

    name: str
    address: str  # a whole label of the host, or a whole segment of the path
    title: str  # the whole title, or a whole part of it
    sentence: str  # how one of its sentences begins
    max_chars: int = 700  # a longer text is an article that merely holds such a sentence
    box: str = ""  # for one that follows the article's true opening: a selector for its box


_SORRY = r"(?:(?:sorry|oops|whoops|ups|hoppla|leider|désolé|lo sentimos)\W+(?:but )?)?"

BOT_CHECK = BlockedKind(
    results.BOT_CHECK,
    address=r"captcha|challenge|sorry|blocked|validate|are-?you-?human",
    title=r"just a moment|one moment,? please|attention required|are you (?:a )?(?:robot|human)"
    r"|(?:security|bot|browser) (?:check|verification)|human verification|captcha|ddos-guard"
    r"|pardon our interruption|making sure you're not a bot|checking your browser"
    r"|verify(?:ing)? (?:that )?you are (?:a )?human|client challenge|einen moment(?: bitte)?"
    r"|nur einen moment|un instant|un momento|请稍候|安全验证",
    sentence=r"(?:please )?(?:verify|verifying|confirm|prove) (?:that )?you(?: are|'re) (?:a human"
    r"|human|not a (?:ro)?bot)|checking (?:your browser|if the site connection)"
    r"|(?:please )?complete the (?:security check|captcha)|press (?:&|and) hold to confirm"
    r"|(?:we|our systems)(?: have|'ve)? (?:detected|noticed) unusual (?:traffic|activity)"
    r"|\S+ needs to review the security of your connection|request unsuccessful\. incapsula"
    r"|this website (?:is using|uses) a security service|enable javascript and cookies"
    r"|(?:bitte )?bestätigen sie, dass sie (?:ein mensch|kein roboter)"
    r"|(?:veuillez )?(?:vérifie[rz]|confirme[rz]) que vous (?:êtes (?:un )?humain|n'êtes pas)"
    r"|(?:verifi|confirm)\w+ (?:de )?que (?:usted )?(?:eres|es) (?:un )?(?:ser )?humano"
    r"|подтвердите, что вы не робот",
    max_chars=1500,
)

CONSENT = BlockedKind(
    "a consent page",
    address=r"(?:cookie-?|collect)?consent|cookie-?wall|guce|myprivacy|privacy-?gate|zustimmung",
    title=r"before you continue.*|we (?:value|respect|care about) your privacy"
    r"|your privacy(?: choices| matters| settings)?"
    r"|(?:cookie|privacy) (?:consent|settings|preferences|notice)|consent(?: required)?"
    r"|we use cookies|bevor (?:sie|du) .*(?:fortf|weiterg).*"
    r"|(?:ihre )?(?:datenschutz|cookie|privatsphäre)-?einstellungen|avant de continuer"
    r"|avant d'accéder à .*|antes de (?:continuar|ir a .*)|prima di continuare.*",
    sentence=r"(?:[^.\n“\x22]{0,50}, )?(?:we|this (?:web)?site"
    r"|our (?:web)?site)(?: and our (?:\w+ ){0,2}partners)? (?:also )?(?:uses?|stores?"
    r"|would like to use) .{0,40}(?:cookies|information on a device)"
    r"|we (?:value|respect|care about) your privacy|by (?:clicking|continuing).{0,80}cookies"
    r"|(?:please |you must )?accept (?:all |our |the use of )?cookies"
    r"|(?:wir|diese (?:web)?s(?:ei|i)te) .{0,40}(?:verwende|nutz|setz).{0,40}cookies"
    r"|(?:nous|ce site) .{0,40}utilis.{0,30}(?:cookies|traceurs)"
    r"|(?:utilizamos|usamos|utilizziamo|usiamo|używamy).{0,30}cookie"
    r"|(?:nosotros|nós|noi|est[ea]|questo) .{0,40}(?:utiliz|usa|usiamo).{0,30}cookie"
    r"|(?:wij|we|deze website) .{0,30}gebruik.{0,30}cookies|vi (?:använder|bruger) cookies"
    r"|мы используем .{0,20}cookie|(?:当|本).{0,30}cookie.{0,5}使用|我们使用 ?cookie"
    r"|[^.\n“\x22]{0,80}(?:agree|consent) to (?:our|the) use of cookies",
    max_chars=3000,
)

LOGIN = BlockedKind(
    "a login form",
    address=r"(?:wp-)?log-?[io]n|sign[-_]?in|sso|o?auth|authorize|anmeld(?:en|ung)|connexion",
    title=r"(?:please |member |user )?(?:log|sign) ?-?in(?: required| to (?:continue|your .*|\w+)"
    r"| or (?:sign up|register))?|anmeld(?:en|ung)|einloggen|connexion|se connecter|accedi"
    r"|iniciar sesión|inloggen|zaloguj się|войти|вход|ログイン|登录",
    sentence=r"(?:please |you (?:must|need to|have to) )?(?:be )?(?:log|sign)(?:ged"
    r"|ed)? ?in (?:or \w+(?: \w+){0,2} )?to (?:continue|read|view|see|access|your account)"
    r"|this (?:content|post) is password.protected|bitte (?:melden|loggen) sie sich"
    r"|(?:veuillez vous connecter|connectez-vous) pour|inici[ae] sesión para|accedi per",
)

PAYWALL = BlockedKind(
    "a paywall",
    address=r"paywall|subscribe|subscription|abo|abonnement",
    title=r"subscribe to (?:read|continue)(?: reading)?|subscription required|subscribers only",
    sentence=r"(?:please )?(?:subscribe|register|upgrade"
    r"|become a (?:\w+ )?(?:member|subscriber))(?: now| today)? to (?:continue|keep|read|unlock"
    r"|access)|to (?:continue|keep) reading.{0,40}(?:subscri|log in|sign in)"
    r"|this (?:article|post|story|content) is (?:only |exclusively )?(?:available "
    r"|reserved )?(?:only )?(?:for|to) (?:our )?(?:paid |paying |premium )?(?:subscribers|members)"
    r"|you(?:'ve| have) reached your .{0,30}(?:limit|free articles)"
    r"|(?:dieser artikel|diesen artikel) .{0,40}abonnent|jetzt (?:abonnieren und )?weiterlesen"
    r"|(?:cet article|la suite) est réservée? aux abonnés|abonnez-vous pour lire"
    r"|suscríbete para (?:seguir|leer)|(?:contenido|artículo) exclusivo para suscriptores"
    r"|abbonati per (?:continuare|leggere)",
    box="[class*=paywall i], [id*=paywall i]",
)

UNAVAILABLE = BlockedKind(
    "a notice that the site is unavailable",
    address=r"maintenance|unavailable|offline|wartung|50[0234]",
    title=rf"{_SORRY}(?:(?:(?:http )?error\W*)?(?:(?:429|5\d\d)\W*)?(?:error\W*)?(?:bad gateway"
    r"|too many requests|gateway time-?out|(?:internal )?server (?:error|(?:is )?(?:too )?busy)"
    r"|database error|something went wrong|over capacity|rate limit(?:ed| exceeded))"
    r"|(?:error\W*)?(?:429|5\d\d)\W*error|error\W*(?:429|5\d\d)"
    r"|(?:5\d\d\W*)?(?:(?:web ?)?site |service |page )?(?:is )?"
    r"(?:temporarily (?:unavailable|offline|down)|(?<=\w )(?:unavailable|offline))"
    r"|(?:[\w.']+ ){0,4}(?:under(?:going)?|(?:down|offline|closed|unavailable) for) "
    r"(?:\w+ )?maintenance|(?:scheduled |planned |site |en )?maintenance(?: mode| in progress)?"
    r"|(?:we(?:'ll| will) )?be (?:right back|back (?:soon|shortly))|back (?:soon|shortly)"
    r"|wartung(?:sarbeiten|smodus)?|site en maintenance|(?:sitio )?en mantenimiento"
    r"|(?:sito )?in manutenzione|em manutenção|onderhoud"
    r"|технические работы|メンテナンス中|系统维护中?)",
    sentence=rf"{_SORRY}(?:(?:please )?(?:try again|check back|come back|retry) "
    r"(?:later|soon|shortly|in (?:a|an|\d+) )|error establishing a database connection"
    r"|(?:we are|we're|(?:th(?:is|e)|our) (?:\w+ )?(?:site|website|service|server)s? (?:is|are)) "
    r".{0,40}(?:maintenance|(?:temporarily|currently) (?:unavailable|offline|down)|overloaded"
    r"|too busy|over capacity|(?:high|heavy) (?:traffic|load|demand)"
    r"|technical (?:difficult|problem))"
    r"|(?:briefly unavailable|down|closed) for (?:\w+ )?maintenance"
    r"|we(?:'ll| will) be (?:right back|back (?:soon|shortly|online))|too many requests"
    r"|(?:bitte )?versuchen? (?:sie )?es (?:bitte )?später|.{0,60}wartungsarbeiten"
    r"|(?:veuillez|merci de) réessayer|.{0,40}(?:est en maintenance|está en mantenimiento)"
    r"|(?:por favor,? )?(?:inténtelo|vuelv[ae] a intentarlo) .{0,15}más tarde|riprova più tardi)",
)

ERROR = BlockedKind(
    "an error page",
    address=r"(?:page-?)?not[-_]?found|errors?|40[34]",
    title=rf"{_SORRY}(?:(?:http )?(?:error|fehler"
    r"|erreur)\W*)?(?:4\d\d\W*)?(?:error\W*)?(?:(?:page |file |article |post )?not found"
    r"|nothing found|forbidden|access denied"
    r"|(?:th(?:at|is|e) )?page (?:can't|cannot|could not) be found"
    r"|(?:seite )?nicht gefunden|zugriff verweigert"
    r"|page (?:non trouvée|introuvable)|p[aá]gina n(?:o|ão|on) (?:encontrada|trovata)"
    r"|pagina niet gevonden|nie znaleziono strony|страница не найдена|ページが見つかりません"
    r"|页面不存在|页面未找到)|(?:error|fehler|erreur)(?: [45]\d\d)?|40[34](?: error)?",
    sentence=rf"{_SORRY}(?:(?:the|this|that) (?:requested )?(?:page|article|url"
    r"|content)\b.{0,50}(?:(?:not|n't|cannot) (?:be )?(?:found|exist)"
    r"|no longer (?:exists|available)|been removed)"
    r"|we (?:could|can)(?:n't|'t| ?not) (?:seem to )?find (?:the page|that page|what you)"
    r"|it looks like nothing was found|you don't have permission to access"
    r"|(?:die|diese) (?:\w+ ){0,3}seite .{0,40}(?:nicht gefunden|existiert (?:leider )?nicht)"
    r"|(?:la|cette) page .{0,40}(?:n'existe p|introuvable)"
    r"|(?:la|esta) página .{0,40}no (?:existe|se (?:ha )?enc))",
)

JAVASCRIPT = BlockedKind(
    "a page that needs JavaScript",
    address=r"no-?js|no-?script|enable-?javascript",
    title=r"javascript is (?:not available|disabled|required)|(?:please )?enable javascript"
    r"|javascript required",
    sentence=r"(?:please |you (?:need to|must) )?(?:enable|turn on|activate) (?:javascript|js)\b"
    r"|javascript (?:is|must be|needs to be) (?:not available|disabled|required|enabled)"
    r"|this (?:web ?)?(?:site|page|app\w*) (?:requires|needs) javascript"
    r"|we're sorry,? but .{0,60}without javascript|(?:bitte )?aktivieren? (?:sie )?javascript"
    r"|(?:veuillez )?active[rz] (?:le )?javascript"
    r"|(?:por favor,? )?(?:activ|habilit)[ae] javascript",
)

KINDS = (BOT_CHECK, CONSENT, LOGIN, PAYWALL, UNAVAILABLE, ERROR, JAVASCRIPT)
