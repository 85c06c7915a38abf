import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from knowledge.files.charsets import decode
from knowledge.models import Article, Document, Import

SHEET = "问题,答案\n几点关门,每天22:00关门"


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), "--merchant", "harbour", "--json", stdout=output)
    return json.loads(output.getvalue())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "gbk"])
def test_the_usual_encodings_are_detected(encoding):
    assert decode(SHEET.replace("\n", "\r\n").encode(encoding)) == SHEET


def test_a_command_takes_the_name_of_an_unusual_encoding(shop, tmp_path):
    sheet = tmp_path / "a.csv"
    sheet.write_bytes(SHEET.encode("utf-16-le"))
    for flags in ([], ["--encoding", "utf-8"], ["--encoding", "no-such"]):
        with pytest.raises(CommandError, match="编码"):
            run("import", sheet, *flags)

    run("import", sheet, "--encoding", "utf-16-le")
    run("ingest", tmp_path, "--encoding", "utf-16-le")

    assert [article.content for article in shop.rows(Article)] == ["每天22:00关门"]
    assert "每天22:00关门" in shop.rows(Document)[0].text


def test_an_upload_takes_the_name_of_an_unusual_encoding(shop):
    file = SimpleUploadedFile("a.csv", SHEET.encode("utf-16-le"))
    shop.browser().post(reverse("admin:imports"), {"file": file, "encoding": "utf-16-le"})
    assert [row["title"] for row in shop.rows(Import)[0].preview["rows"]] == ["几点关门"]
