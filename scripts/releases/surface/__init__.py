"""Everything that outside programs and stored data may rely on, listed from the code."""

import json
import subprocess
import sys
from typing import Any

from scripts.releases import ROOT
from scripts.releases.installation import clean_environment
from scripts.releases.surface import http
from scripts.releases.surface.part import Part

Surface = dict[str, Part]

PROBE_SETTINGS = {
    "DJANGO_SETTINGS_MODULE": "config.settings",
    "SHOPKB_SECRET_KEY": "unused",
    # A model installs the vectors app, and an address keeps the model from being loaded. Nothing calls it.
    "SHOPKB_EMBEDDING_MODEL": "unused",
    "SHOPKB_EMBEDDING_URL": "http://unused.invalid",
}


def current(mcp_tools: list[dict[str, Any]]) -> Surface:
    """List it in a process of its own, which has the real settings and may import the WSGI application."""
    probe = subprocess.run(
        [sys.executable, "-m", "scripts.releases.surface.probe"],
        env=clean_environment() | PROBE_SETTINGS,
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    if probe.returncode:
        raise RuntimeError(f"The surface cannot be listed:\n{probe.stderr}")
    return from_json(json.loads(probe.stdout)) | {"mcp": http.mcp(mcp_tools)}


def to_json(surface: Surface) -> dict[str, Any]:
    return {name: part.to_json() for name, part in surface.items()}


def from_json(data: dict[str, Any]) -> Surface:
    return {name: Part.from_json(part) for name, part in data.items()}
