"""Reads the files that `web/file_button.html` sends."""

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

from knowledge.files.charsets import as_utf8
from knowledge.files.rows import MAX_BYTES, check_size


def read_upload(request: HttpRequest, file: UploadedFile) -> bytes:
    """Return the file's bytes, as UTF-8 if the form names an encoding. Refuse a file that is too large."""
    data = file.read(MAX_BYTES + 1)
    check_size(len(data))
    return as_utf8(data, request.POST.get("encoding", ""))
