from typing import Any

from django.template.defaultfilters import pluralize

from config.installation import install, secret_key
from processing.management.base import GleaneryCommand


class Command(GleaneryCommand):
    help = "Makes this machine's SECRET_KEY the database's, and keeps the tasks that wait."

    def handle(self, *args: Any, **options: Any) -> None:
        tasks = secret_key.adopt()
        install()  # an upgrade could not read the tasks that another key had signed
        self.stdout.write(
            f"The database now uses this machine's key; {tasks} waiting task{pluralize(tasks)} "
            "signed again. Give the same SECRET_KEY to every other machine."
        )
