"""Loads the users' own receivers, which GLEANERY_RECEIVERS names."""

import sys
from collections.abc import Iterable
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import NoReturn


def load_receivers(names: Iterable[str]) -> None:
    for name in names:
        if name.endswith(".py"):
            _load_file(Path(name).expanduser().resolve())
        else:
            _load_module(name)


def _load_file(path: Path) -> None:
    name = f"receiver:{path}"  # so that a file called json.py hides nothing
    if name in sys.modules:
        return
    spec = spec_from_file_location(name, path)
    if not (path.is_file() and spec and spec.loader):
        _stop(f"there is no file {path}")
    sys.modules[name] = module_from_spec(spec)  # signals hold their receivers only weakly
    spec.loader.exec_module(sys.modules[name])


def _load_module(name: str) -> None:
    if not all(part.isidentifier() for part in name.split(".")):
        _stop(f"“{name}” is neither a module's name nor a path that ends in .py")
    try:
        import_module(name)
    except ModuleNotFoundError as error:
        _stop(f"“{name}” cannot be imported ({error}). A file's path must end in .py")


def _stop(cause: str) -> NoReturn:
    """Carrying on would collect articles of which the receiver never hears."""
    sys.stderr.write(f"The setting GLEANERY_RECEIVERS is not valid: {cause}.\n")
    sys.exit(2)
