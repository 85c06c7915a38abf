"""Facts quoted in answers as {{营业时间}}. A plain substitution, never a template engine."""

import re
from collections.abc import Mapping

# Chinese keyboards type full-width braces.
_PLACEHOLDER = re.compile(r"[{｛]{2}([^{}｛｝\n]{1,40})[}｝]{2}")


def names_in(text: str) -> list[str]:
    """Return the names of the facts that the text quotes, in order and each once."""
    return list(dict.fromkeys(name.strip() for name in _PLACEHOLDER.findall(text)))


def fill(text: str, facts: Mapping[str, str]) -> str:
    """Replace each placeholder with its fact's value. A missing fact's placeholder stays as it is."""
    return _PLACEHOLDER.sub(lambda found: facts.get(found[1].strip()) or found[0], text)
