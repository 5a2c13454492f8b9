"""Django settings. docs/settings.md describes every variable read here."""

from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.utils.csp import CSP

from config import environment as env
from config.environment import setting

# Gleanery

GLEANERY_DATA_DIR = env.data_folder()
GLEANERY_URL = setting("GLEANERY_URL", env.web_address, "")
GLEANERY_ALLOWED_NETWORKS = setting("GLEANERY_ALLOWED_NETWORKS", env.networks, ())
GLEANERY_PROXY = setting("GLEANERY_PROXY", env.web_address, "")
GLEANERY_BROWSER = setting("GLEANERY_BROWSER", str, "")
GLEANERY_HOST_INTERVAL = setting("GLEANERY_HOST_INTERVAL", env.seconds, 1.0)
GLEANERY_ARXIV_INTERVAL = setting("GLEANERY_ARXIV_INTERVAL", env.seconds, 3.0)
GLEANERY_FETCH_TIMEOUT = setting("GLEANERY_FETCH_TIMEOUT", env.time_limit, 30.0)
GLEANERY_PARSE_TIMEOUT = setting("GLEANERY_PARSE_TIMEOUT", env.time_limit, 15.0)
GLEANERY_MAX_DOWNLOAD_MB = setting("GLEANERY_MAX_DOWNLOAD_MB", env.count, 50)
GLEANERY_DEFAULT_KEYWORDS = setting("GLEANERY_DEFAULT_KEYWORDS", env.words, ())
GLEANERY_HISTORY_DAYS = setting("GLEANERY_HISTORY_DAYS", env.count, 30)
GLEANERY_RECEIVERS = setting("GLEANERY_RECEIVERS", env.words, ())
GLEANERY_LLM_URL = setting("GLEANERY_LLM_URL", env.web_address, "")
GLEANERY_LLM_MODEL = setting("GLEANERY_LLM_MODEL", str, "")
GLEANERY_LLM_KEY = setting("GLEANERY_LLM_KEY", str, "")
GLEANERY_LLM_TIMEOUT = setting("GLEANERY_LLM_TIMEOUT", env.time_limit, 120.0)
GLEANERY_LLM_ARTICLE_TOKENS = setting("GLEANERY_LLM_ARTICLE_TOKENS", env.count, 2400)
GLEANERY_LLM_ANSWER_TOKENS = setting("GLEANERY_LLM_ANSWER_TOKENS", env.count, 800)
GLEANERY_LLM_DAILY_TOKENS = setting("GLEANERY_LLM_DAILY_TOKENS", env.count, 1_000_000)

# Django

DEBUG = setting("DEBUG", env.flag, False)
ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
TIME_ZONE = setting("TIME_ZONE", lambda name: ZoneInfo(name).key, "UTC")
USE_I18N = False

INSTALLED_APPS = [
    "config",
    "collection",
    "processing",
    "config.apps.BackOfficeConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_q",
    "axes",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

_PACKAGE = Path(__file__).resolve().parent
_IN_WHEEL = (_PACKAGE / "templates").is_dir()
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [(_PACKAGE if _IN_WHEEL else _PACKAGE.parent) / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "static/"
# The API page's files. As an installed app, ninja would load pydantic in every command.
_NINJA = Path(str(getattr(find_spec("ninja"), "origin", ""))).parent
STATICFILES_DIRS = [_NINJA / "static"]
WHITENOISE_USE_FINDERS = True  # so there is no collectstatic step

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        "django-q": {"level": setting("GLEANERY_WORKER_LOG_LEVEL", env.log_level, "WARNING")},
        "urllib3": {"level": "ERROR"},  # its warnings quote servers' headers
        "waitress.queue": {"level": "ERROR"},
    },
}

# Database

_sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": GLEANERY_DATA_DIR / "gleanery.sqlite3"}
_database: dict[str, Any] = setting("DATABASE_URL", env.database, _sqlite)
if _database["ENGINE"].endswith("sqlite3"):
    if _database["NAME"] != ":memory:":
        env.private_file(Path(_database["NAME"]))
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        # Rarer checkpoints, because each rewrites index pages from all over a large archive.
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            "PRAGMA wal_autocheckpoint=16000; PRAGMA cache_size=-32000"
        ),
    } | _database.get("OPTIONS", {})
DATABASES = {"default": {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True} | _database}

# Workers

_TASK_TIMEOUT = 180 + round(4 * GLEANERY_FETCH_TIMEOUT)  # a slice, then its slowest request
Q_CLUSTER: dict[str, Any] = {
    "name": "gleanery",
    "label": "Workers",
    "orm": "default",
    "workers": setting("GLEANERY_WORKERS", env.count, 3),
    "timeout": _TASK_TIMEOUT,
    # `retry` counts from prefetch, so it must outlast the tasks that wait ahead.
    "retry": 4 * (_TASK_TIMEOUT + 3),
    "queue_limit": 1,
    "ack_failures": True,
    "catch_up": False,
    "daemonize_workers": False,  # they start parser processes
}

# Email

GLEANERY_SENDS_EMAIL = bool(_mailer := setting("EMAIL_URL", env.mailer, None))
MAILERS = {"default": _mailer or env.mailer("smtp://localhost")}
DEFAULT_FROM_EMAIL = setting("DEFAULT_FROM_EMAIL", env.sender, "gleanery@localhost")

# Security

SECRET_KEY = setting("SECRET_KEY", str, "") or env.generated_secret_key(GLEANERY_DATA_DIR)
ALLOWED_HOSTS = setting("ALLOWED_HOSTS", env.words, ["localhost", "127.0.0.1", "[::1]"])
if GLEANERY_URL:
    ALLOWED_HOSTS.append(str(urlsplit(GLEANERY_URL).hostname))
    CSRF_TRUSTED_ORIGINS = [GLEANERY_URL]
if GLEANERY_URL.startswith("https:"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^health/?$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# Both together: one person's typos must not lock out an office, nor a stranger lock out a user.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_LOCKOUT_TEMPLATE = "admin/locked_out.html"
