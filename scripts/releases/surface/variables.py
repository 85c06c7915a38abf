"""The environment settings: each stays in the manual, and stays read by the code."""

import re

from scripts.releases.surface.part import Part

NAME = re.compile(r"`(SHOPKB_[A-Z_]+|[A-Z][A-Z_]*_URL|_[A-Z_]+)[`=]")


def describe(manual: str, code: str) -> Part:
    part = Part()
    for name in documented(manual):
        part.offer(f"{name} is in the manual")
        if f'"{name}"' in code:
            part.offer(f"{name} is read")
    return part


def documented(manual: str) -> set[str]:
    names = set()
    family = ""
    for name in NAME.findall(manual):
        # The manual shortens a list to `SHOPKB_LLM_URL`, `_KEY`, `_MODEL`.
        if name.startswith("_"):
            names.add(family + name)
        else:
            names.add(name)
            family = "_".join(name.split("_")[:2])
    return names
