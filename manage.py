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

    from config.cli import main

    main()
