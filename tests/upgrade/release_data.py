"""Uses the release as a team would. It runs in the release's `shell`, so it imports its modules."""

import json
import os
from contextlib import suppress
from io import StringIO

from django.contrib.auth.models import Group, Permission, User
from django.core.management import CommandError, call_command
from django.test import Client
from django_q.models import Schedule
from django_q.tasks import async_task, schedule
from processing.findings import Findings

from collection import on_demand
from collection.models import ScraperSetting
from processing import reviews
from processing.models import AnalysisJob, ApiToken, Article, FailedTask, Stage, Topic
from processing.models.failure import Failure

site = os.environ["SITE"]

# People, and an administrator's own changes
ada, ben, gone = (
    User.objects.create_user(name, password="released", is_staff=True)
    for name in ("ada", "ben", "gone")
)
editors, reviewers = Group.objects.get(name="Editors"), Group.objects.get(name="Reviewers")
editors.user_set.add(ada)
reviewers.user_set.add(ada, ben, gone)
editors.permissions.remove(Permission.objects.get(codename="delete_topic"))
reviewers.permissions.add(Permission.objects.get(codename="view_run"))
Schedule.objects.filter(name="Prune history").update(minutes=77)

# Sources
farming = Topic.objects.create(name="Farming", description="Fields", prompt="Look for barley.")
trade = Topic.objects.create(name="Trade", keywords=["-sponsored"])
doomed = Topic.objects.create(name="Doomed")
add = ScraperSetting.objects.create
add(source="Notes", url=f"{site}/notes", topic=farming, prompt_override="Be brief.")
add(source="Broken", url=f"{site}/broken")
add(source="Dropped", url=f"{site}/dropped")
add(source="Switched off", url=f"{site}/off", enabled=False, interval_minutes=None)
selectors = {"links": "h2 a", "next_page": "a.older"}
add(source="Blog", source_type="blog", url=f"{site}/blog", selectors=selectors)
papers = {"source_type": "arxiv", "arxiv_query": "cat:cs.AI", "fetch_pdf": True}
add(source="Papers", url=f"{site}/api/query", topic=farming, **papers)
with suppress(CommandError):  # one source is broken
    call_command("collect", stdout=StringIO())
members = add(source="Members", url=f"{site}/members?token={os.environ['TOKEN']}", topic=trade)
members.set_secret_headers({"X-Api-Key": os.environ["API_KEY"]})
members.save()
call_command("collect", source=["Members"], stdout=StringIO())
ScraperSetting.objects.get(source="Dropped").delete()
ScraperSetting.objects.filter(source="Blog").update(proposed_links="main h2 a")


# Decisions
def post(name):
    return Article.objects.get(url=f"{site}/posts/{name}")


def by_model(name):
    findings = Findings("relevant", "A model wrote this.", ["A point"], ["llm-agents"])
    return reviews.record_model_analysis(
        post(name), findings, model_name="small", prompt_tokens=70, completion_tokens=7
    )


first = reviews.decide(post("edited"), gone, Findings("not_relevant", "First words."))
second = Findings("relevant", "Second words.", ["- 5 degrees"], ["Washington, D.C."])
second = reviews.decide(post("edited"), ada, second, seen=first.decision)
third = Findings("relevant", "Third words: 日本語.", ["One", "Two"], ["LLM agents"])
reviews.decide(post("edited"), ben, third, seen=second.decision)
by_model("modelled")
reviews.give_verdict(post("confirmed"), ada, "relevant", seen=by_model("confirmed").decision)
first = reviews.decide(post("story"), ada, Findings("relevant", "Both copies."))
reviews.decide(post("story"), ben, Findings("relevant", "Still both."), seen=first.decision)
reviews.dismiss(Article.objects.filter(source="blog"), ben)
post("deleted").delete()
gone.delete()
AnalysisJob.objects.create(article=post("awaiting"), attempts=2)

# A reviewer who is logged in, and has taken back a text that now lives only in their session
browser = Client(headers={"host": "localhost"})
browser.force_login(ben, backend="django.contrib.auth.backends.ModelBackend")
session = browser.session
draft = {"verdict": "relevant", "summary": "Taken back.", "key_points": [], "tags": []}
session["draft"] = [str(post("orphan").pk), draft]
session.save()

# What the release let through
Topic.objects.create(name="null")
Article.objects.filter(pk=post("modelled").pk).update(awaiting=True)
paper = Article.objects.get(source="arxiv")
paper.metadata["sections"] = paper.arxiv.sections
paper.save()

# Work that waits: one task for every function that the release queues
awaiting = post("awaiting")
FailedTask.objects.record(
    Failure(Stage.RECEIVER, awaiting.origin_id, awaiting.url, "It raised.", awaiting.url_hash)
)
on_demand.retry(FailedTask.objects.filter(stage=Stage.RECEIVER))
async_task("processing.topic_removal.remove_topic", doomed.pk)
for function in Schedule.objects.values_list("func", flat=True):
    async_task(function)
schedule("collection.on_demand.announce_again", [], name="Their own", schedule_type="D")

print(json.dumps({"token": ApiToken(user=ben, name="Bot").issue(), "session": session.session_key}))
