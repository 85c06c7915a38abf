"""Lists the files of a folder or an archive. Archives are read in memory, so no path in one reaches the disk."""

import io
import os
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from lzma import LZMAError
from pathlib import Path

from django.utils.translation import gettext as _

from knowledge.files.rows import DAMAGED_ARCHIVE, MAX_BYTES, MAX_UNPACKED, check_size
from knowledge.tenants.exceptions import UserError

MAX_FILES = 50_000
MAX_DEPTH = 20
MAX_PATH = 500
ARCHIVE = re.compile(r"\.(?:zip|tar|tgz|tar\.(?:gz|bz2|xz))$", re.IGNORECASE)
# Settings, bins and Office's lock files.
_HIDDEN = re.compile(r"(?:^|/)(?:\.(?!\.?/)|~\$|__MACOSX/)")
_ZIP_UTF8_FLAG = 0x800


@dataclass(frozen=True)
class SourceFile:
    path: str
    read: Callable[[], bytes]  # Raises a UserError that says why it cannot.


def held(path: str, data: bytes) -> SourceFile:
    """Return a file whose bytes are already in memory."""
    return SourceFile(path, lambda: data)


def _refused(path: str, cause: str) -> SourceFile:
    """Return a file that raises a UserError with this cause when it is read."""

    def refuse() -> bytes:
        raise UserError(cause)

    return SourceFile(path[-MAX_PATH:], refuse)


def file_name(raw: bytes) -> str:
    """Decode a path, and give it forward slashes.

    Archives made on a Chinese Windows name their files in GBK, and do not say so.
    """
    try:
        name = raw.decode()
    except UnicodeDecodeError:
        name = raw.decode("gb18030", "replace")
    return re.sub(r"^(?:\./)+|\0", "", name.replace("\\", "/"))


def _checked(path: str, is_file: bool, size: int, read: Callable[[], bytes]) -> SourceFile:
    """Return the file, or one that refuses to be read if it is unsafe or too large."""
    if not is_file:
        return _refused(path, _("This is a link or a device, so it is not followed."))
    if re.search(r"^/|^[A-Za-z]:|(?:^|/)\.\./", path):
        return _refused(path, _("Its path leads outside the archive."))
    if path.count("/") > MAX_DEPTH or len(path) > MAX_PATH:
        return _refused(path, _("Its path is too long, or more than 20 folders deep."))
    if size > MAX_BYTES:
        return _refused(path, _("The file is larger than 20 MB. Split it."))
    return SourceFile(path, read)


def _check_totals(count: int, size: int = 0) -> None:
    if count > MAX_FILES:
        raise UserError(_("There are more than 50,000 files. Split them."))
    if size > MAX_UNPACKED:
        raise UserError(_("Unpacked, the file is larger than 200 MB. Split it."))


def read_file(path: str | Path) -> bytes:
    """Return the bytes of a file on disk, without following a link."""
    try:
        # It may have become a link since it was listed.
        with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            check_size(os.fstat(file.fileno()).st_size)
            return file.read()
    except OSError as error:
        raise UserError(error.strerror) from error


def in_folder(folder: Path) -> list[SourceFile]:
    files: list[SourceFile] = []
    waiting = [(str(folder), "")]
    while waiting:
        parent, prefix = waiting.pop()
        with os.scandir(parent) as entries:
            for entry in entries:
                path = prefix + file_name(os.fsencode(entry.name))
                if _HIDDEN.search(path):
                    continue
                is_folder = entry.is_dir(follow_symlinks=False)
                if is_folder and path.count("/") <= MAX_DEPTH:
                    waiting.append((entry.path, f"{path}/"))
                else:
                    is_real = is_folder or entry.is_file(follow_symlinks=False)
                    files.append(_checked(path, is_real, 0, partial(read_file, entry.path)))
                _check_totals(len(files) + len(waiting))
    return sorted(files, key=lambda file: file.path)


def in_archive(data: bytes) -> list[SourceFile]:
    try:
        members = _zip_members(data) if data.startswith(b"PK") else _tar_members(data)
        files = [file for file in members if not _HIDDEN.search(file.path)]
    except (tarfile.TarError, LZMAError, *DAMAGED_ARCHIVE) as error:
        raise UserError(_("This archive is damaged. Pack it again as a zip.")) from error
    # Packing a folder puts its name before every path; a link within it does not know that name.
    roots = {file.path.partition("/")[0] + "/" for file in files}
    has_one_root = len(roots) == 1 and roots.isdisjoint({"/", "../"})
    root = roots.pop() if has_one_root else ""
    return [SourceFile(file.path.removeprefix(root), file.read) for file in files]


def _zip_members(data: bytes) -> Iterator[SourceFile]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = [member for member in archive.infolist() if not member.is_dir()]
    _check_totals(len(members), sum(member.file_size for member in members))

    def read(member: zipfile.ZipInfo) -> bytes:
        try:
            with archive.open(member) as file:
                return file.read(member.file_size)
        except (LZMAError, *DAMAGED_ARCHIVE) as error:
            raise UserError(
                _("This file is damaged or has a password. Save it again without one.")
            ) from error

    for member in members:
        encoding = "utf-8" if member.flag_bits & _ZIP_UTF8_FLAG else "cp437"
        path = file_name(member.orig_filename.encode(encoding))
        unix_mode = member.external_attr >> 16
        is_file = not stat.S_ISLNK(unix_mode)
        yield _checked(path, is_file, member.file_size, partial(read, member))


def _tar_members(data: bytes) -> Iterator[SourceFile]:
    with tarfile.open(fileobj=io.BytesIO(data), encoding="utf-8") as archive:
        unpacked = 0
        for count, member in enumerate(archive, 1):
            unpacked += member.size
            _check_totals(count, unpacked)
            if not member.isdir():
                # A compressed tar can only be read in order.
                file = archive.extractfile(member) if member.isfile() and member.size <= MAX_BYTES else None
                path = file_name(member.name.encode(errors="surrogateescape"))
                content = file.read() if file else b""
                yield _checked(path, member.isfile(), member.size, held(path, content).read)
