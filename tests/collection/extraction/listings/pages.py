"""Builds small listing pages."""

from collection.extraction.documents import Document

SITE = "https://blog.test"
TITLES = (
    "Why the orchard floods in spring",
    "Notes on pruning old pear trees",
    "A cheaper way to store apples",
    "What the frost taught us this year",
    "Counting bees with a small camera",
    "The cider press is working again",
    "Grafting for the impatient grower",
    "Six soils and what they hold",
)
TEASER = (
    "We tried three methods over a long wet season, and only one of them was worth the trouble."
)


def document(html, path="/"):
    return Document(SITE + path, "text/html; charset=utf-8", html.encode())


def fill(template, number):
    """The template with the particulars of one post."""
    title = TITLES[number % len(TITLES)]
    return template.format(
        n=4100 + number,
        title=title,
        slug=f"{title.lower().replace(' ', '-')}-{number}",
        date=f"March {28 - number % 28}, 2024",
        iso=f"2024-03-{28 - number % 28:02}",
        teaser=TEASER,
        topic=("soil", "fruit", "field-notes-and-tools")[number % 3],
        parity=("odd", "even")[number % 2],
    )


def repeat(template, numbers):
    return "".join(fill(template, number) for number in numbers)
