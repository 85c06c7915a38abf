import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from knowledge.files import ocr
from knowledge.models import MenuImport
from scripts.benchmarks.menu_photos import photographed, two_columns

DISHES = [("红烧牛肉面", "18"), ("拍黄瓜", "8.5"), ("酸梅汤", "5"), ("猪肉白菜水饺", "21")]


@pytest.mark.slow
def test_a_skewed_photo_in_two_columns_is_read_by_the_worker(shop):
    photo = SimpleUploadedFile("菜单.jpg", photographed(two_columns(DISHES), 3, 1))
    shop.browser().post("/admin/menu/import/", {"file": photo})
    shop.work()
    rows = shop.rows(MenuImport)[0].rows
    assert sorted((row["name"], row["price"].lstrip("¥")) for row in rows) == sorted(DISHES)


def test_without_the_extra_a_photo_gets_a_way_out(shop, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    photo = SimpleUploadedFile("菜单.png", b"\x89PNG\r\n")
    assert "粘贴文字" in shop.browser().post("/admin/menu/import/", {"file": photo}).text
