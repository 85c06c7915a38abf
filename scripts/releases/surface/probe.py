"""Prints as JSON the parts of the surface that need no database."""

import io
import json

import django
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db.migrations.loader import MigrationLoader
from django.urls import get_resolver

from config.celery import app
from scripts.releases import ROOT, surface
from scripts.releases.surface import commands, http, python, sources, storage, variables
from scripts.releases.surface.part import Part


def main() -> None:
    django.setup()
    app.loader.import_default_modules()
    schema = io.StringIO()
    call_command("spectacular", "--format=openapi-json", stdout=schema)
    own_apps = [config for config in apps.get_app_configs() if sources.is_ours(config.module)]
    models = [model for config in own_apps for model in config.get_models()]
    manual = [page.read_text(encoding="utf-8") for page in (ROOT / "docs").rglob("*.md")]
    code = [file.read_text(encoding="utf-8") for file in sources.files()]
    parts = {
        "routes": http.routes(get_resolver().url_patterns),
        "openapi": http.openapi(json.loads(schema.getvalue())),
        "commands": commands.describe(commands.parsers()),
        "settings": variables.describe("\n".join(manual), "\n".join(code)),
        "python": python.describe(python.public_names()),
        "models": storage.models(models),
        "stored values": storage.stored_values(models),
        "migrations": storage.migrations(MigrationLoader(None).disk_migrations.values()),
        "tasks": python.tasks(app.tasks),
        "jobs": Part(set(settings.JOBS)),
    }
    print(json.dumps(surface.to_json(parts)))


if __name__ == "__main__":
    main()
