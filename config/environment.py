"""Strict readers for settings that come from environment variables."""

import json
import os
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict


class SetupError(Exception):
    """Reports something that the operator must put right. The message is one line and names the fix."""


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal():
        raise SetupError(f"{name} must be a whole number, not {value!r}.")
    return int(value)


def seconds(name: str, default: float) -> float:
    value = text(name, str(default))
    if not value.replace(".", "", 1).isdecimal():
        raise SetupError(f"{name} must be a number of seconds, not {value!r}.")
    return float(value)


def items(name: str, default: str = "") -> list[str]:
    """Return the items of a comma-separated variable."""
    return [item.strip() for item in text(name, default).split(",") if item.strip()]


def json_object(name: str) -> dict[str, Any]:
    with suppress(ValueError):
        value = json.loads(text(name, "{}"))
        if isinstance(value, dict):
            return value
    raise SetupError(f"{name} must be a JSON object.")


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(item, strict=False) for item in items(name)]
    except ValueError as error:
        raise SetupError(f"{name} must list addresses or ranges, such as 127.0.0.1/32.") from error


def database_parameters(name: str) -> dict[str, Any]:
    """Return psycopg's connection arguments for the URL in a variable."""
    url = text(name)
    try:
        if not url or url.startswith(("postgres://", "postgresql://")):
            return {"connect_timeout": 5, **conninfo_to_dict(url)}
    except psycopg.ProgrammingError:
        pass
    raise SetupError(f"{name} must look like postgresql://USER:PASSWORD@HOST:5432/DATABASE.")


def database(name: str, **options: Any) -> dict[str, Any]:
    """Return an entry for Django's DATABASES from the URL in a variable."""
    parameters = database_parameters(name)
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": parameters.pop("dbname", parameters.get("user", "shopkb")),
        **{key.upper(): parameters.pop(key, "") for key in ("user", "password", "host", "port")},
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": parameters | options,
    }
