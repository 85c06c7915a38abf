"""Freezes a release, and opens it again. It reaches ShopKB only through what docs/releases.md promises."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RELEASES = ROOT / "tests" / "releases"
