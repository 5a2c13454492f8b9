"""A blog whose every page is the same empty shell, filled in by app.js."""

import json
from datetime import date, timedelta
from pathlib import Path

from tests.samples import prose
from tests.server import Reply

SHELL = """<!doctype html><html><head><title>Field Notes</title>
<link rel="stylesheet" href="/assets/app.css"><script type="module" src="/assets/app.js"></script>
</head><body><noscript>You need to enable JavaScript to run this app.</noscript>
<div id="root" data-paging="{paging}" data-routing="{routing}"></div></body></html>"""
POST_CHUNK = """export const Post = (h, post) => h("article", {}, h("h1", {}, post.title),
    h("time", {dateTime: post.date}, post.date), post.body.map((text) => h("p", {}, text)));"""
STYLES = "@font-face {font-family: f; src: url(/fonts/f.woff2)} body {font-family: f}"
PER_PAGE = 5


def script(text):
    return Reply(text, content_type="text/javascript")


def data(value):
    return Reply(json.dumps(value), content_type="application/json")


class App:
    def __init__(self, site, posts, paging="button", routing="path"):
        self.site, self.posts = site, []
        self.shell = site["/"] = site["/blog"] = SHELL.format(paging=paging, routing=routing)
        site["/assets/app.js"] = script(Path(__file__).with_name("app.js").read_text())
        site["/assets/post.js"] = script(POST_CHUNK)
        site["/assets/app.css"] = Reply(STYLES, content_type="text/css")
        site["/api/posts"], site["/api/post"] = self.list_posts, self.get_post
        self.publish(posts)

    def publish(self, count):
        for number in range(len(self.posts) + 1, len(self.posts) + count + 1):
            post = {
                "slug": f"field-note-number-{number}",
                "title": f"Field note number {number}",
                "date": str(date(2024, 1, 1) + timedelta(days=number)),
                "body": prose(f"Field note number {number}"),
            }
            self.posts.insert(0, post)
            self.site[f"/blog/{post['slug']}"] = self.shell

    def list_posts(self, request):
        end = int(request.query["page"]) * PER_PAGE
        posts = [post | {"body": None} for post in self.posts[end - PER_PAGE : end]]
        return data({"posts": posts, "hasMore": end < len(self.posts)})

    def get_post(self, request):
        return data(next(post for post in self.posts if post["slug"] == request.query["slug"]))
