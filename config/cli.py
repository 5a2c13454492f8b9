"""The `gleanery` command."""

import gc
import os
import sys


def main() -> None:
    try:
        _run_command()
    except KeyboardInterrupt:  # while still starting; a running command has its own words for it
        sys.exit(130)


def _run_command() -> None:
    if sys.argv[1:2] == ["collect"] and "--due" not in sys.argv:
        from collection.extraction.worker import warm_up

        warm_up()

    # Imported here because every parser process imports this module again, and needs no Django.
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    # Start-up makes many objects and little garbage; the default would sweep them repeatedly.
    gc.set_threshold(50_000)
    # Or a thread that only hands a page to an idle parser waits 5 ms behind the one that stores.
    sys.setswitchinterval(0.0005)
    if sys.argv[1:2] == ["start"] and "--demo" in sys.argv:
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.demo.settings"
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
    except ImproperlyConfigured as error:
        sys.stderr.write(f"{error}\n")
        sys.exit(2)
    execute_from_command_line()
    gc.freeze()  # or Python would sweep them all once more on its way out


if __name__ == "__main__":
    main()
