"""What a reader makes of a document."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from knowledge.files.grids import listed
from knowledge.models import Layout
from knowledge.tenants.exceptions import UserError

MAX_CHARACTERS = 2_000_000
QUOTED_LENGTH = 20  # Characters.


@dataclass(frozen=True)
class Reading:
    text: str
    layout: Layout
    left_out: list[str] = field(default_factory=list)  # Sentences that name what the text lacks.
    scanned_pages: list[int] = field(default_factory=list)  # Their text was recognised in a picture.


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise UserError(_("This document has more than 2,000,000 characters. Split it."))


def quoted(texts: list[str]) -> str:
    """List the start of each text, once."""
    starts = (" ".join(text.split())[:QUOTED_LENGTH] for text in texts)
    return listed([f"“{start}”" for start in dict.fromkeys(starts) if start])


def left_out_sentences(*, struck: list[str], hidden: int = 0, pictures: int = 0) -> list[str]:
    """Name what was left out. Hidden text is only counted, since its author did not want it seen."""
    sentences = []
    if texts := quoted(struck):
        sentences.append(_("Text that is struck through: %s.") % texts)
    if hidden:
        sentences.append(_("Hidden text, deleted text or comments: %d.") % hidden)
    if pictures:
        sentences.append(_("Pictures: %d.") % pictures)
    return sentences
