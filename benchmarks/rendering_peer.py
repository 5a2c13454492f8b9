"""The plain way: open each page in turn, and wait for the network to go idle."""

import json
import sys

from playwright.sync_api import sync_playwright

chromium, *urls = sys.argv[1:]
texts = {}
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=chromium).new_page()
    for url in urls:
        page.goto(url, wait_until="networkidle")
        texts[url] = "\n\n".join(page.locator("article p").all_inner_texts())
print(json.dumps(texts))
