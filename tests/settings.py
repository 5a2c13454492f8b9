"""The real settings, in a scratch folder and untouched by the developer's own environment."""

import atexit
import os
import shutil
import tempfile

import config.environment  # noqa: F401  Loads .env, whose values are dropped below.

_folder = tempfile.mkdtemp(prefix="gleanery-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

for _name in [name for name in os.environ if name.startswith("GLEANERY_")]:
    del os.environ[_name]
os.environ.update(
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    EMAIL_URL="",
    DEBUG="",
    ALLOWED_HOSTS="",
    TIME_ZONE="",
    SECRET_KEY="for the tests only, shared with the processes that they start",
    GLEANERY_DATA_DIR=_folder,
    GLEANERY_ALLOWED_NETWORKS="127.0.0.0/8",
    GLEANERY_HOST_INTERVAL="0",
    GLEANERY_ARXIV_INTERVAL="0",
)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, so that threads and child processes see the same database.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or each test client would index every static file
