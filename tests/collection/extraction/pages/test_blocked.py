import pytest

from tests.collection.extraction.pages.samples import (
    ASIDE,
    HEADLINE,
    PARAGRAPHS,
    STORY,
    article,
    read,
)

CONSENT = "We and our partners use cookies to store and access information on your device."
MENU = '<nav><a href="/">Home</a> <a href="/login">Log in</a></nav>'
FORM = "<form><label>Email</label><input><input type=password><button>Go</button></form>"
DATED = '<meta property="article:published_time" content="2024-05-02">'
TITLE = "The tide mill turns again"


@pytest.mark.parametrize("title", ["", "Entry 12", TITLE])
@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (f"<h1>Before you continue</h1><p>{ASIDE}", "a consent page"),
        ("<p>When you use our sites and apps, we use cookies to run them.", "a consent page"),
        (f"<p>{CONSENT}</p><button>Accept all</button>", "a consent page"),
        (f'{HEADLINE}<div class="consent"><p>{CONSENT}</p></div>', "a consent page"),
        ("<p>Wir und unsere Partner verwenden Cookies für Werbung.</p>", "a consent page"),
        ("<p>Nous utilisons des cookies pour mesurer l’audience.</p>", "a consent page"),
        (
            "<h2>Your choices</h2><p>To go on, agree to our use of cookies and similar tools for "
            "advertising.</p><button>Accept all</button><button>Reject all</button>",
            "a consent page",
        ),
        (f"<h1>Sign in</h1>{FORM}", "a login form"),
        (f"<h1>Welcome back</h1>{FORM}", "a login form"),
        (f"<h1>Welcome back</h1><p>Your details, please.</p>{FORM}", "a login form"),
        ("<p>You must be logged in to view this page.</p>", "a login form"),
        ("<title>Just a moment...</title><p>Ray 81f2</p>", "a bot check"),
        ("<p>Verifying you are human. This may take a few seconds.</p>", "a bot check"),
        (f"{HEADLINE}<p>{PARAGRAPHS[0]}</p><p>Subscribe to continue reading.</p>", "a paywall"),
        (
            f"{HEADLINE}<p>{PARAGRAPHS[0]}</p><div class=paywall>This post is for members</div>",
            "a paywall",
        ),
        ("<noscript>You need to enable JavaScript to run this app.</noscript>", "JavaScript"),
        ("<p>Please enable JavaScript to view this site.</p>", "JavaScript"),
        (f"<h1>404 – Page not found</h1><p>{ASIDE}", "an error page"),
        ("<h1>Seite nicht gefunden</h1>", "an error page"),
        ("<h1>503 Service Unavailable</h1>", "unavailable"),
        ("<p>Sorry, the page you asked for doesn’t exist.</p>", "an error page"),
    ],
)
def test_a_blocked_page_is_named(body, kind, title):
    page = read(MENU + body, title=title)
    assert kind in page.blocked_as
    assert not page.matches_entry


@pytest.mark.parametrize(
    ("reached", "kind"),
    [
        ("https://example.org/login?next=/posts/tide-mill", "a login form"),
        ("https://consent.example.org/v2?id=1", "a consent page"),
        ("https://example.org/404.html", "an error page"),
        ("https://www.example.org/en/", "the site's home page"),
        ("https://example.org/?p=12", ""),
        ("https://elsewhere.example/", ""),
        ("https://example.org/posts/login-for-millers", ""),
    ],
)
def test_a_redirect_tells_of_a_blocked_page(reached, kind):
    assert read(STORY, reached=reached, title="Entry 12").blocked_as == kind


def test_a_redirect_to_the_announced_article_is_not_blocked():
    assert read(article(), reached="https://example.org/auth/mill", title=TITLE).blocked_as == ""


@pytest.mark.parametrize(
    "page",
    [
        {"body": f"{HEADLINE}<p>Gone sailing.</p>"},
        {"body": f"{HEADLINE}<p>Gone sailing.</p><aside>{FORM}</aside>"},
        {"body": f'{HEADLINE}<p>Gone sailing.</p><div id="cookie-bar"><p>{CONSENT}</p></div>'},
        {"body": f"{HEADLINE}<p>Gone sailing.</p><noscript>Please enable JavaScript.</noscript>"},
        {"body": f'{HEADLINE}<img src=a><div id="cookie-bar"><a href=/c>Cookies</a></div>'},
        {"body": f"<h1>Why cookie banners fail</h1><p>“{CONSENT}” Nobody reads it.</p>{STORY}"},
        {"body": f"<h1>Our new policy</h1><p>{CONSENT}</p>{STORY}", "head": DATED},
        {"body": f"<h1>Our new policy</h1><p>{CONSENT}</p>{STORY}", "title": "Our new policy"},
        {"body": f"<h1>Access denied</h1>{STORY}", "title": "Access denied"},
        {"body": f"<h1>Page not found</h1>{STORY}", "head": DATED},
        {"body": f"<h1>How to sign in with a passkey</h1>{STORY}{FORM}"},
        {"body": article(f"{STORY.replace('the', 'a')}<p>Subscribe to read more like this.</p>")},
    ],
)
def test_a_real_post_is_not_blocked(page):
    assert read(**page).blocked_as == ""
