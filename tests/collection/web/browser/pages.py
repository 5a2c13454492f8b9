import json

from tests.samples import prose

PARAGRAPHS = prose("Built by a script")
TEXT = "\n\n".join(PARAGRAPHS)


def scripted(script, markup=""):
    """A page that has an article once its script has called `show()`."""
    return f"""<!doctype html><html><head><title>Tides</title></head><body>{markup}
    <article></article><script type="module">
    const paragraphs = {json.dumps(PARAGRAPHS)};
    const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
    const show = (texts = paragraphs) => document.querySelector("article")
        .insertAdjacentHTML("beforeend", texts.map((text) => `<p>${{text}}</p>`).join(""));
    {script}
    </script></body></html>"""
