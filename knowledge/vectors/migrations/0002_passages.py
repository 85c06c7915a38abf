from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from pgvector.django import VectorField

import knowledge.tenants.scope

UNCHECKED: dict[str, Any] = {
    "db_constraint": False,
    "on_delete": django.db.models.deletion.DO_NOTHING,
    "related_name": "+",
}


class Migration(migrations.Migration):
    dependencies = [("vectors", "0001_initial"), ("knowledge", "0002_documents")]

    operations = [
        migrations.AddField("space", "passages_state", models.CharField(blank=True, max_length=64)),
        migrations.CreateModel(
            name="PassageVector",
            fields=[
                (
                    "passage",
                    models.OneToOneField(
                        primary_key=True, serialize=False, to="knowledge.passage", **UNCHECKED
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        default=knowledge.tenants.scope.current_merchant_id,
                        to="tenants.merchant",
                        **UNCHECKED,
                    ),
                ),
                ("model", models.TextField()),
                ("size", models.PositiveIntegerField()),
                ("vector", VectorField()),
            ],
        ),
        migrations.RunSQL(
            "ALTER TABLE vectors_passagevector ADD FOREIGN KEY (passage_id) REFERENCES knowledge_passage ON DELETE CASCADE",
            migrations.RunSQL.noop,
        ),
    ]
