"""The two groups and their permissions."""

from django.contrib.auth.models import Group, Permission

from config.models import DefaultGroup

_ALL = ("view", "add", "change", "delete")
_BOTH = {
    "article": ("view", "add"),
    "articleimport": ("view", "add"),
    "apitoken": ("view", "add", "delete"),
    "feed": ("view", "add", "delete"),
}

GROUPS = {
    "Editors": {
        **_BOTH,
        "scrapersetting": _ALL,
        "topic": _ALL,
        "webhook": _ALL,
        "failedtask": ("view", "change"),
        "run": ("view",),
        "briefing": ("view",),
    },
    "Reviewers": {
        **_BOTH,
        "analysis": _ALL,
        "briefing": ("view", "change"),
        "topic": ("view",),
    },
}


def codenames(group: str) -> set[str]:
    return {f"{verb}_{model}" for model, verbs in GROUPS[group].items() for verb in verbs}


def install() -> None:
    """Gives only what was never given, so whatever an administrator took away stays away."""
    ours = Permission.objects.filter(content_type__app_label__in=("collection", "processing"))
    for name in GROUPS:
        default, is_new = DefaultGroup.objects.get_or_create(name=name)
        if is_new:
            default.group, _ = Group.objects.get_or_create(name=name)
        if default.group:
            new = ours.filter(codename__in=codenames(name) - set(default.granted))
            default.group.permissions.add(*new)
            default.granted += [permission.codename for permission in new]
            default.save()
