import os
import secrets
import socket
from argparse import ArgumentParser, ArgumentTypeError
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.management.base import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connection
from waitress.server import create_server

from config.backups import sqlite
from config.backups.in_use import database_file
from config.demo.setup import demo_site
from config.environment import private_file
from config.installation import pending_migrations, secret_key
from config.supervisor.restarts import collect_soon, supervising, until_stopped
from processing.management.base import GleaneryCommand

HOST = "127.0.0.1"
FIRST_ADMIN = "admin"

# Only a proxy on this machine can reach HOST, so what it says of its client is believed.
_BEHIND_PROXY = {
    "trusted_proxy": HOST,
    "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
}


class Command(GleaneryCommand):
    help = "Migrates, then runs the web server and a worker until Ctrl-C."
    requires_tables = False

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> Any:
        # The demo's settings are chosen before arguments are parsed, by the exact word.
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--demo", action="store_true", help="collect a sample site, in a data folder of its own"
        )
        parser.add_argument("--port", type=_port, default=8000, help="default: 8000")

    def handle(self, *args: Any, demo: bool, port: int, **options: Any) -> None:
        with until_stopped(), ExitStack() as running:
            listener = running.enter_context(_listen(port))
            running.enter_context(sqlite.checkpoint_at_the_end())
            self._migrate()
            secret_key.check()
            if demo:
                running.enter_context(demo_site())
            collect_soon()
            running.enter_context(supervising(log_level="WARNING"))
            proxy: dict[str, Any] = _BEHIND_PROXY if settings.GLEANERY_URL else {}
            server = create_server(get_wsgi_application(), sockets=[listener], threads=8, **proxy)
            self._welcome(listener.getsockname()[1], demo=demo)
            server.run()

    def _migrate(self) -> None:
        pending = pending_migrations()
        if pending and "processing_article" in connection.introspection.table_names():
            if database := database_file():
                # By the first step, so that restarts after a failed upgrade cannot fill the disk.
                backup = database.with_name(f"{database.stem}.before-{pending[0]}.sqlite3")
                self._say(f"Backing up to {backup}")
                sqlite.back_up(database, backup)
            self._say("Upgrading the database. A large archive takes minutes.")
        call_command("migrate", verbosity=0)

    def _welcome(self, port: int, *, demo: bool) -> None:
        address = settings.GLEANERY_URL or f"http://{HOST}:{port}"
        lines = ["", f"Gleanery is ready at {address}/admin/"]
        if demo or not User.objects.filter(is_superuser=True).exists():
            password = secrets.token_urlsafe(15)
            lines.append(f"  Username: {_make_admin(password, demo=demo)}")
            if _prints_to_the_journal():  # which others can read, and which is kept
                (path := settings.GLEANERY_DATA_DIR / "admin-password").unlink(missing_ok=True)
                lines.append(
                    f"The password is in {private_file(path, password)}. Delete it after use."
                )
            else:
                lines.append(f"  Password: {password}")
                lines += [] if demo else ["The password is shown only this once."]
        lines += [f"Data folder: {settings.GLEANERY_DATA_DIR}", "Press Ctrl-C to stop."]
        self._say("\n".join(lines))

    def _say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()


def _make_admin(password: str, *, demo: bool) -> str:
    name = FIRST_ADMIN
    if not demo and User.objects.filter(username=name).exists():  # someone else's account
        name = f"{FIRST_ADMIN}-{secrets.token_hex(2)}"
    user, _ = User.objects.update_or_create(
        username=name, defaults={"is_staff": True, "is_superuser": True, "is_active": True}
    )
    user.set_password(password)
    user.save()
    return name


def _prints_to_the_journal() -> bool:
    """systemd names the journal's stream by its device and inode."""
    output = os.fstat(1)
    return os.environ.get("JOURNAL_STREAM") == f"{output.st_dev}:{output.st_ino}"


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError("give a number from 0 to 65535")
    return int(text)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise CommandError(f"Port {port} cannot be used: {error}. Try --port.") from None
