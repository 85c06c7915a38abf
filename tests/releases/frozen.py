"""The frozen releases: every folder here that `scripts.freeze_release` wrote."""

import json
from datetime import datetime
from functools import cached_property

from scripts.releases import RELEASES, dumps, surface


class Release:
    def __init__(self, folder):
        self.name = folder.name
        self.dump = folder / "database.sql.gz"
        self.backup = folder / "backup.zip"
        self.exports = folder / "exports"
        self.notes = json.loads((folder / "notes.json").read_text(encoding="utf-8"))
        self.frozen_at = datetime.fromisoformat(self.notes["frozen_at"])
        self.surface = surface.from_json(json.loads((folder / "surface.json").read_text(encoding="utf-8")))

    def __str__(self):
        return self.name

    @cached_property
    def tables(self):
        return dumps.read(self.dump)

    def rows(self, table, **wanted):
        """Return the dumped rows that have these values. Each value is text, as COPY wrote it."""
        rows = self.tables[table if "." in table else f"public.{table}"].rows()
        return [row for row in rows if wanted.items() <= row.items()]


FOLDERS = [path for path in RELEASES.iterdir() if path.is_dir() and not path.name.startswith(("_", "."))]
ALL = [Release(folder) for folder in sorted(FOLDERS)]
