import datetime
import uuid

import django.contrib.auth.validators
import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import knowledge.tenants.models
import knowledge.tenants.scope


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "username",
                    models.CharField(
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("is_active", models.BooleanField(default=True)),
                ("is_operator", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name": "user",
            },
        ),
        migrations.CreateModel(
            name="Merchant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slug",
                    models.SlugField(
                        help_text="Letters, digits and hyphens.", unique=True, verbose_name="short name"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "time_zone",
                    models.CharField(
                        default="Asia/Shanghai",
                        max_length=64,
                        validators=[knowledge.tenants.models.validate_time_zone],
                        verbose_name="time zone",
                    ),
                ),
                (
                    "cutoff",
                    models.TimeField(
                        default=datetime.time(5, 0), verbose_name="a new business day starts at"
                    ),
                ),
                (
                    "risk_words",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=50), blank=True, default=list, size=None
                    ),
                ),
                ("template", models.CharField(blank=True, max_length=30)),
                ("paused", models.BooleanField(default=False, verbose_name="bot paused")),
                (
                    "uses_vectors",
                    models.BooleanField(default=True, verbose_name="Also match questions by meaning"),
                ),
                (
                    "writes_replies",
                    models.BooleanField(default=False, verbose_name="Let AI word the ordinary replies"),
                ),
                (
                    "retention_days",
                    models.PositiveSmallIntegerField(
                        default=180,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="Days to keep what customers wrote",
                    ),
                ),
                (
                    "ai_consent",
                    models.BooleanField(
                        default=False, verbose_name="Allow sending text to the outside AI service"
                    ),
                ),
                (
                    "ai_budget",
                    models.PositiveBigIntegerField(
                        blank=True, null=True, verbose_name="monthly AI allowance"
                    ),
                ),
                ("stamp", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
            ],
            options={
                "verbose_name": "merchant",
                "verbose_name_plural": "merchants",
            },
        ),
        migrations.CreateModel(
            name="RateWindow",
            fields=[
                ("bucket", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("minute", models.BigIntegerField()),
                ("count", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Owner"),
                            ("manager", "Manager"),
                            ("editor", "Editor"),
                            ("agent", "Support agent"),
                            ("viewer", "Viewer"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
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
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("owner", "Owner"),
                            ("manager", "Manager"),
                            ("editor", "Editor"),
                            ("agent", "Support agent"),
                            ("viewer", "Viewer"),
                        ],
                        max_length=10,
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "inviter",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="tenants.membership"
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("bot", "Bot: answers customers"),
                            ("test", "Test: answers, but counts nowhere"),
                            ("manage", "Manage: also edits and reads figures"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=50)),
                ("prefix", models.CharField(max_length=20)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("revoked_at", models.DateTimeField(blank=True, null=True)),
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
            name="Activity",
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
                    "deed",
                    models.CharField(
                        choices=[
                            ("entered", "entered as the operator"),
                            ("key_issued", "created an API key"),
                            ("key_revoked", "revoked an API key"),
                            ("invited", "made an invitation for the role"),
                            ("joined", "joined as"),
                            ("role_changed", "changed a role:"),
                            ("removed", "removed"),
                            ("password_link", "made a password link for"),
                            ("password_set", "set a password by link"),
                            ("chat_on", "switched on the chat page"),
                            ("chat_off", "switched off the chat page"),
                            ("alert_added", "added an alert to"),
                            ("alert_removed", "removed an alert to"),
                            ("erased", "erased a customer's conversations"),
                            ("category_saved", "saved a category"),
                            ("category_deleted", "deleted a category"),
                            ("category_loosened", "stopped requiring approval in a category"),
                            ("risk_words_added", "added risk words"),
                            ("risk_words_removed", "removed risk words"),
                            ("settings", "changed the settings:"),
                            ("edited", "changed"),
                            ("proposed", "asked for approval of"),
                            ("approved", "approved"),
                            ("confirmed", "confirmed their own change to"),
                            ("rejected", "rejected"),
                            ("withdrew", "withdrew"),
                        ],
                        max_length=30,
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
                "verbose_name": "activity log",
                "verbose_name_plural": "activity log",
            },
        ),
        migrations.CreateModel(
            name="Shop",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=50)),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "time_zone",
                    models.CharField(
                        blank=True, max_length=64, validators=[knowledge.tenants.models.validate_time_zone]
                    ),
                ),
                ("cutoff", models.TimeField(blank=True, null=True)),
                ("has_chat", models.BooleanField(default=False)),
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
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("merchant", "user"), name="one_membership"),
        ),
        migrations.AddConstraint(
            model_name="shop",
            constraint=models.UniqueConstraint(fields=("merchant", "code"), name="shop_code"),
        ),
    ]
