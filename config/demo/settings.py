"""The real settings, without the user's database, analyser, email and public address."""

import os

from config import environment

_IGNORED = ["DATABASE_URL", "EMAIL_URL", "SECRET_KEY", "ALLOWED_HOSTS"]
_IGNORED += [f"GLEANERY_{name}" for name in ("URL", "PROXY", "LLM_URL", "RECEIVERS")]

# The demo's worker loads this module too, in the environment that it leaves.
os.environ.setdefault("GLEANERY_DEMO_DIR", str(environment.data_folder() / "demo"))
os.environ.update(
    dict.fromkeys(_IGNORED, ""),
    GLEANERY_DATA_DIR=os.environ["GLEANERY_DEMO_DIR"],
    GLEANERY_ALLOWED_NETWORKS="127.0.0.1",
    GLEANERY_DEFAULT_KEYWORDS="",
)

from config.settings import *  # noqa: E402, F403

# Browsers share cookies between ports, and the demo must not log anyone out of the real thing.
SESSION_COOKIE_NAME = "demo_sessionid"
