"""Reads settings from the environment and `.env`, and names the one that is wrong."""

import math
import os
import re
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from email.utils import quote as escape_quotes
from email.utils import unquote
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from dotenv import load_dotenv
from platformdirs import user_data_path

_PASSWORD = re.compile(r"^([\w+]+://[^:/]*:)(.*)@")
_IPV6_AMONG_HOSTS = re.compile(r"(?<=,)\[[\w:.]+\]|\[[\w:.]+\](?=(?::\d+)?,)")
_SENDER = re.compile(r"(?:(?P<name>.*?) *<)?(?P<address>[^\s@,<>]+(?:@[^\s@,<>]+)?)>?")

try:
    load_dotenv(Path.cwd() / ".env", encoding="utf-8-sig", interpolate=False)
except UnicodeError:
    raise ImproperlyConfigured("Save .env as UTF-8.") from None
except OSError as error:
    raise ImproperlyConfigured(f"Cannot read .env: {error.strerror}.") from None


def setting[T, Default](name: str, parse: Callable[[str], T], default: Default) -> T | Default:
    """The parsed variable, or the default when it is unset or empty."""
    if not (value := os.environ.get(name, "").strip()):
        return default
    try:
        return parse(value)
    except (ValueError, KeyError, ImproperlyConfigured) as error:
        raise ImproperlyConfigured(f"The setting {name} is not valid: {error}") from None


def flag(value: str) -> bool:
    return bool(environ.Env.parse_value(value, bool))


def words(value: str) -> list[str]:
    return [word.strip() for word in value.split(",") if word.strip()]


def networks(value: str) -> list[IPv4Network | IPv6Network]:
    return [ip_network(network, strict=False) for network in value.replace(",", " ").split()]


def seconds(value: str) -> float:
    if not 0 <= float(value) < math.inf:
        raise ValueError("give a number of seconds, zero or more")
    return float(value)


def time_limit(value: str) -> float:
    if not seconds(value):
        raise ValueError("give a number of seconds above zero")
    return float(value)


def count(value: str) -> int:
    if int(value) < 1:
        raise ValueError("give a whole number above zero")
    return int(value)


def log_level(value: str) -> str:
    if value.upper() not in ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"):
        raise ValueError("give DEBUG, INFO, WARNING, ERROR or CRITICAL")
    return value.upper()


def web_address(value: str) -> str:
    parts = urlsplit(url := _readable(value))
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("give an address that starts with http:// or https://")
    return url.rstrip("/")


def database(url: str) -> dict[str, Any]:
    if url.startswith(("postgres:", "postgresql:")):
        # PostgreSQL takes several hosts, but Python takes brackets only around a lone one.
        url = _readable(_IPV6_AMONG_HOSTS.sub(lambda host: quote(host[0]), url))
    elif not url.startswith("sqlite:"):
        raise ValueError("give an address that starts with postgres:// or sqlite://")
    return dict(environ.Env.db_url_config(url))


def mailer(url: str) -> dict[str, Any]:
    if url.partition(":")[0] not in environ.Env.EMAIL_SCHEMES:
        raise ValueError("give an address that starts with smtp://, smtp+tls:// or smtp+ssl://")
    given = environ.Env.email_url_config(_readable(url))
    options = {}
    if given["EMAIL_BACKEND"] == environ.Env.EMAIL_SCHEMES["smtp"]:
        options = {
            "host": given["EMAIL_HOST"] or "localhost",
            "port": given["EMAIL_PORT"],
            "username": given["EMAIL_HOST_USER"],
            "password": given["EMAIL_HOST_PASSWORD"],
            "use_tls": given.get("EMAIL_USE_TLS"),
            "use_ssl": given.get("EMAIL_USE_SSL"),
            "timeout": 10,
        }
    elif given["EMAIL_FILE_PATH"]:
        options = {"file_path": given["EMAIL_FILE_PATH"]}
    return {"BACKEND": given["EMAIL_BACKEND"], "OPTIONS": options}


def sender(value: str) -> str:
    """Quotes the name, which Django would refuse for a full stop or a comma."""
    if not (match := _SENDER.fullmatch(value)):
        raise ValueError("give one email address, alone or as Name <address>")
    name = unquote(match["name"] or "")
    return f'"{escape_quotes(name)}" <{match["address"]}>' if name else match["address"]


def _readable(url: str) -> str:
    """Escapes a password's / ? # [ and ]. Parsers would take it for the port, and quote it."""
    escaped = _PASSWORD.sub(lambda match: f"{match[1]}{quote(match[2], safe='%')}@", url)
    for candidate in (url, escaped):
        with suppress(ValueError):
            parts = urlsplit(candidate)
            hosts = parts.netloc.rpartition("@")[2].split(",")
            ports = [urlsplit(f"//{host}").port for host in hosts]
            # A login that was cut short leaves its @ behind, though an option's value may have one.
            options = re.sub(r"\w+=[^&]*", "", parts.query) if parts.path else parts.query
            if 0 not in ports and "@" not in parts.path + options + parts.fragment:
                return candidate
    raise ValueError("its login, host or port cannot be read as user:password@host:port")


def data_folder() -> Path:
    return setting("GLEANERY_DATA_DIR", Path, user_data_path("gleanery")).expanduser().absolute()


def private_file(path: Path, content: str = "") -> Path:
    """Creates the file for its owner's eyes only, unless it exists."""
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                draft.write(content)
                draft.flush()
                # Linking is atomic: processes that start together all read the winner's content.
                with suppress(FileExistsError):
                    os.link(draft.name, path)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot create {path}: {error.strerror}. Check GLEANERY_DATA_DIR and DATABASE_URL."
        ) from None
    return path


def generated_secret_key(folder: Path) -> str:
    return private_file(folder / "secret-key", secrets.token_urlsafe(50)).read_text().strip()
