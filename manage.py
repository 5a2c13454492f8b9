#!/usr/bin/env python3
"""`gleanery`, for a checkout."""

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    # Use the environment that make installed, unless another one is active.
    python = Path(__file__).resolve().parent / ".venv/bin/python"
    if sys.prefix == sys.base_prefix and python.exists():
        os.execv(python, [python, *sys.argv])

    if sys.version_info < (3, 15):  # noqa: UP036  The import would end in a syntax error.
        sys.exit("Gleanery needs Python 3.15 or later. Delete an older .venv, and run `make run`.")

    from config.cli import main

    main()
