import django.db.models.deletion
from django.db import migrations, models
from pgvector.django import VectorExtension, VectorField

import knowledge.tenants.scope


def common_fields() -> list[tuple[str, models.Field]]:
    return [
        ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
        (
            "merchant",
            models.ForeignKey(
                db_constraint=False,
                default=knowledge.tenants.scope.current_merchant_id,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="tenants.merchant",
            ),
        ),
        ("model", models.TextField()),
    ]


class Migration(migrations.Migration):
    initial = True

    dependencies = [("tenants", "0001_initial")]

    operations = [
        VectorExtension(),
        migrations.CreateModel(
            name="Space",
            fields=[
                *common_fields(),
                ("dimensions", models.PositiveIntegerField(default=0)),
                ("stamp", models.UUIDField(null=True)),
                ("spread", models.FloatField(null=True)),
            ],
            options={"constraints": [models.UniqueConstraint(fields=("merchant",), name="one_space")]},
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[*common_fields(), ("digest", models.BigIntegerField()), ("vector", VectorField())],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("merchant", "digest", "model"), name="one_embedding")
                ]
            },
        ),
        migrations.RunSQL(
            [
                f"ALTER TABLE {table} ADD FOREIGN KEY (merchant_id) REFERENCES tenants_merchant ON DELETE CASCADE"
                for table in ("vectors_space", "vectors_embedding")
            ],
            migrations.RunSQL.noop,
        ),
    ]
