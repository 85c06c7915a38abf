"""Draws the poster that a shop prints: its name, and the QR code of its chat page."""

import io
from functools import cache

import segno
from PIL import Image, ImageDraw, ImageFont

WIDTH = 1240  # With the height, A4 at 150 dots an inch.
HEIGHT = 1754
MARGIN = 90
CODE_WIDTH = 860
ACCENT = "#0b7d73"
# Pillow looks these up among the system's fonts: Linux first, then macOS and Windows.
CHINESE_FONTS = [
    "NotoSansCJK-Bold.ttc",
    "NotoSansCJK-Regular.ttc",
    "wqy-microhei.ttc",
    "wqy-zenhei.ttc",
    "PingFang.ttc",
    "Hiragino Sans GB.ttc",
    "msyh.ttc",
]


@cache
def chinese_font() -> ImageFont.FreeTypeFont | None:
    for name in CHINESE_FONTS:
        try:
            return ImageFont.truetype(name)
        except OSError:
            continue
    return None


def draw(shop_name: str, link: str, headline: str, caption: str) -> bytes:
    """Return the poster as a PNG. On a server with no Chinese font, it has the code and no words."""
    poster = Image.new("RGB", (WIDTH, HEIGHT), ACCENT)
    canvas = ImageDraw.Draw(poster)
    code = segno.make_qr(link, error="m")
    code.save(saved := io.BytesIO(), kind="png", scale=CODE_WIDTH // code.symbol_size()[0])
    picture = Image.open(saved).convert("RGB")
    poster.paste(picture, ((WIDTH - picture.width) // 2, 560))
    if font := chinese_font():
        for text, middle, size in ((shop_name, 200, 110), (headline, 400, 84), (caption, 1560, 52)):
            line = " ".join(text.split())
            width = font.font_variant(size=size).getlength(line)
            fitting = (
                size if width <= WIDTH - 2 * MARGIN else max(int(size * (WIDTH - 2 * MARGIN) / width), 1)
            )
            canvas.text((WIDTH / 2, middle), line, "white", font.font_variant(size=fitting), anchor="mm")
    poster.save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()
