"""Recognises the text in a picture, on this machine. It needs the `ocr` extra."""

import io
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from knowledge.tenants.exceptions import UserError

MAX_PIXELS = 60_000_000
WIDEST = 2000
FAINTEST_LINE = 0.3  # At the default of 0.5, whole lines of thin print on a white page are missed.
FAINTEST_STROKE = 0.15  # At the default of 0.3, such a line may lose its first characters.
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8")
_lock = Lock()  # One picture at a time, since each takes every core and much memory.


class TextBox(NamedTuple):
    """A line of text. Its place is in pixels, once the picture has been turned straight."""

    text: str
    score: float
    left: float
    right: float
    middle: float
    height: float


def is_picture(data: bytes) -> bool:
    return data.startswith(_SIGNATURES) or data[8:12] in (b"WEBP", b"heic", b"heix", b"mif1")


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def require() -> None:
    if not is_installed():
        raise UserError(
            _("Reading photos is not installed on this server (the “ocr” extra). Paste the text instead.")
        )


@cache
def _engine() -> Any:
    return import_module("rapidocr").RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.max_side_len": 6000,
            "Det.box_thresh": FAINTEST_LINE,
            "Det.thresh": FAINTEST_STROKE,
        }
    )


def read_picture(data: bytes) -> list[TextBox]:
    require()
    try:
        opened = Image.open(io.BytesIO(data))
        if opened.width * opened.height > MAX_PIXELS:
            raise UserError(_("This picture has more than 60 million pixels. Send a smaller one."))
        picture = ImageOps.exif_transpose(opened).convert("RGB")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise UserError(_("This picture cannot be opened. Save it as JPEG or PNG.")) from error
    return read_image(picture)


def read_image(picture: Image.Image) -> list[TextBox]:
    picture.thumbnail((WIDEST, 3 * WIDEST))
    with _lock:
        found = _engine()(picture, use_cls=False)
        if _is_sideways(found):
            turned = [_engine()(picture.rotate(angle, expand=True), use_cls=False) for angle in (90, 270)]
            found = max([found, *turned], key=_legibility)
    if not found.txts:
        return []
    corners = _straightened(np.array(found.boxes, float))
    return [
        TextBox(
            text,
            score,
            box[:, 0].min(),
            box[:, 0].max(),
            box[:, 1].mean(),
            np.linalg.norm(box[3] - box[0]).item(),
        )
        for text, score, box in zip(found.txts, found.scores, corners, strict=True)
    ]


def _is_sideways(found: Any) -> bool:
    """Say whether nothing was found, or most lines stand on end."""
    if not found.txts:
        return True
    width, height = np.ptp(np.array(found.boxes, float), axis=1).sum(axis=0)
    return bool(height > width)


def _legibility(found: Any) -> float:
    """Score a reading. The engine reads lines that stand on end too, but then their order is lost."""
    if not found.txts:
        return 0
    sure = sum(len(text) * score**4 for text, score in zip(found.txts, found.scores, strict=True))
    return sure / 2 if _is_sideways(found) else sure


def _straightened(corners: np.ndarray) -> np.ndarray:
    """Turn the boxes by the slope of the lines. Longer lines show it better, so they count for more."""
    along = corners[:, 1] - corners[:, 0] + corners[:, 2] - corners[:, 3]
    angle = np.average(np.arctan2(along[:, 1], along[:, 0]), weights=np.linalg.norm(along, axis=1) ** 2)
    cosine = np.cos(angle)
    sine = np.sin(angle)
    return corners @ np.array([[cosine, -sine], [sine, cosine]])
