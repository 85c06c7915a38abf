import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import knowledge.tenants.scope


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("knowledge", "0001_initial"),
        ("tenants", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Done",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("actor", models.CharField(max_length=200)),
                (
                    "fix",
                    models.CharField(
                        choices=[
                            ("closed", "closed a safety case"),
                            ("approved", "approved"),
                            ("filled", "filled in"),
                            ("extended", "extended"),
                            ("took_down", "took down"),
                            ("taught", "added wordings to"),
                            ("wrote", "wrote a new answer:"),
                            ("ignored", "chose to ignore"),
                            ("rematched", "marked wrong matches of"),
                            ("rewrote", "rewrote"),
                            ("checked", "checked"),
                        ],
                        max_length=20,
                    ),
                ),
                ("subject", models.TextField(blank=True)),
                (
                    "merchant",
                    models.ForeignKey(
                        default=knowledge.tenants.scope.current_merchant_id,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.merchant",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="IgnoredWording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "merchant",
                    models.ForeignKey(
                        default=knowledge.tenants.scope.current_merchant_id,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.merchant",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ArticleDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField()),
                ("version", models.PositiveIntegerField()),
                ("hits", models.PositiveIntegerField()),
                ("useful", models.PositiveIntegerField()),
                ("not_useful", models.PositiveIntegerField()),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="knowledge.article"
                    ),
                ),
                (
                    "merchant",
                    models.ForeignKey(
                        default=knowledge.tenants.scope.current_merchant_id,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.merchant",
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.shop",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["merchant", "date"], name="analytics_a_merchan_6d12a5_idx")],
            },
        ),
        migrations.CreateModel(
            name="Sent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100)),
                (
                    "merchant",
                    models.ForeignKey(
                        default=knowledge.tenants.scope.current_merchant_id,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.merchant",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("merchant", "key"), name="sent_once")],
            },
        ),
        migrations.CreateModel(
            name="ShopDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField()),
                ("counts", models.JSONField()),
                (
                    "merchant",
                    models.ForeignKey(
                        default=knowledge.tenants.scope.current_merchant_id,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.merchant",
                    ),
                ),
                (
                    "shop",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tenants.shop"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("merchant", "date", "shop"), name="one_shop_day")
                ],
            },
        ),
        migrations.CreateModel(
            name="StaleDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField()),
                ("stale", models.PositiveIntegerField()),
                ("published", models.PositiveIntegerField()),
                (
                    "merchant",
                    models.ForeignKey(
                        default=knowledge.tenants.scope.current_merchant_id,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.merchant",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("merchant", "date"), name="one_stale_day")],
            },
        ),
        migrations.CreateModel(
            name="Week",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("monday", models.DateField()),
                ("rates", models.JSONField()),
                (
                    "merchant",
                    models.ForeignKey(
                        default=knowledge.tenants.scope.current_merchant_id,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tenants.merchant",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("merchant", "monday"), name="one_week")],
            },
        ),
    ]
