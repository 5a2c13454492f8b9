"""The `gleanery` command. Every parser process imports this module again, and needs no Django."""

import ctypes
import gc
import os
import sys
from contextlib import suppress
lazy import tomllib
lazy from importlib.metadata import version
lazy from pathlib import Path

lazy from django.core.exceptions import ImproperlyConfigured
lazy from django.core.management import execute_from_command_line

_M_ARENA_MAX = -8  # from glibc's malloc.h


def main() -> None:
    try:
        _tune_interpreter()
        _run_command()
    except KeyboardInterrupt:  # while still starting; a running command has its own words for it
        sys.exit(130)
    gc.freeze()  # or Python would sweep every object once more on its way out


def _tune_interpreter() -> None:
    # Start-up makes many objects and little garbage; the default would sweep them repeatedly.
    gc.set_threshold(50_000)
    # glibc gives each thread a heap of its own, which stays as large as its largest feed.
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _version() -> str:
    checkout = Path(__file__).parent.parent
    if (checkout / "manage.py").exists():
        return str(tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["version"])
    return version("gleanery")


def _run_command() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        print(_version())
        return

    if sys.argv[1:2] == ["start"] and "--demo" in sys.argv:
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.demo.settings"
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
    except ImproperlyConfigured as error:
        sys.stderr.write(f"{error}\n")
        sys.exit(2)
    execute_from_command_line()


if __name__ == "__main__":
    main()
