from typing import Any

from processing.management.base import GleaneryCommand
from processing.ranking.upkeep import rank, scopes_in_turn


class Command(GleaneryCommand):
    help = "Learns from the verdicts so far and scores the queue. Workers do this by themselves."

    def handle(self, *args: Any, **options: Any) -> None:
        total = 0
        for scope in sorted(scopes_in_turn(), key=lambda scope: (not scope.topic, str(scope))):
            scored = rank(scope)
            if scored is None:
                lacking = "a verdict or a description" if scope.topic else "a verdict"
                self.stdout.write(f"{scope}: nothing to learn from yet. It needs {lacking}.")
            elif scored:
                self.stdout.write(f"{scope}: {scored:,} scored.")
            total += scored != 0
        if not total:
            self.stdout.write("The queue is empty.")
