import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import knowledge.tenants.encryption
import knowledge.tenants.scope


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("knowledge", "0001_initial"),
        ("tenants", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("public_id", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("text", models.TextField()),
                ("response", models.JSONField()),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("answer", "Answered"),
                            ("clarify", "Asked back"),
                            ("fallback", "Did not know"),
                            ("handoff", "Handed to a person"),
                            ("smalltalk", "Small talk"),
                            ("silent", "Left to a person"),
                        ],
                        max_length=10,
                        verbose_name="what the bot did",
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("answered", "Answered"),
                            ("unclarified", "Asked back, no choice made"),
                            ("fallback", "Did not know"),
                        ],
                        max_length=12,
                    ),
                ),
                ("cause", models.CharField(blank=True, max_length=20)),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("emergency", "Emergency"),
                            ("food_safety", "Food safety"),
                            ("regulator", "Regulator or exposure"),
                            ("compensation", "Compensation"),
                            ("requested", "Asked for a person"),
                            ("order", "Order problem"),
                            ("unanswered", "The bot could not help"),
                        ],
                        max_length=20,
                    ),
                ),
                ("question", models.TextField(blank=True)),
                ("subject", models.CharField(blank=True, max_length=64)),
                (
                    "gap",
                    models.CharField(
                        blank=True,
                        choices=[("open", "Open"), ("chosen", "Chosen"), ("wrong", "Wrong")],
                        max_length=10,
                    ),
                ),
                ("facts", models.JSONField(default=dict)),
                ("notices", models.JSONField(default=list)),
                ("retry_key", models.CharField(blank=True, max_length=64)),
                ("request_digest", models.CharField(blank=True, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="AlertChannel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "service",
                    models.CharField(
                        choices=[
                            ("wecom", "WeCom group robot"),
                            ("dingtalk", "DingTalk group robot"),
                            ("feishu", "Feishu group robot"),
                            ("webhook", "Your own system"),
                        ],
                        max_length=10,
                    ),
                ),
                ("url", knowledge.tenants.encryption.EncryptedText()),
                ("secret", knowledge.tenants.encryption.EncryptedText()),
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
            name="Conversation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "channel",
                    models.CharField(
                        choices=[
                            ("api", "API"),
                            ("chat", "Chat page"),
                            ("sample", "Sample data"),
                            ("retrieval", "Looked up by another bot"),
                        ],
                        default="api",
                        max_length=10,
                    ),
                ),
                ("is_test", models.BooleanField(default=False)),
                ("reference", models.CharField(blank=True, max_length=200)),
                ("customer", models.CharField(blank=True, max_length=200)),
                ("business_date", models.DateField()),
                ("started_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField(null=True)),
                ("repeated", models.BooleanField(default=False)),
                ("erased", models.BooleanField(default=False)),
                ("score", models.PositiveSmallIntegerField(null=True)),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("passed", "Passed"),
                            ("failed", "Not good enough"),
                            ("missed_risk", "A risk was missed"),
                        ],
                        max_length=20,
                    ),
                ),
                ("judged_by", models.CharField(blank=True, max_length=200)),
                ("counted", models.BooleanField(default=False)),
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
        ),
        migrations.CreateModel(
            name="Event",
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
                            ("ticket.opened", "Opened"),
                            ("ticket.raised", "Raised"),
                            ("ticket.escalated", "Escalated"),
                            ("ticket.claimed", "Claimed"),
                            ("staff.replied", "Replied"),
                            ("ticket.closed", "Closed"),
                        ],
                        max_length=20,
                    ),
                ),
                ("data", models.JSONField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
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
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("sent_at", models.DateTimeField(null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                (
                    "channel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="support.alertchannel",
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
                    "event",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="support.event"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Feedback",
            fields=[
                (
                    "turn",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="support.turn",
                    ),
                ),
                ("useful", models.BooleanField()),
                ("looked_into", models.BooleanField(default=False)),
                ("reason", models.CharField(blank=True, max_length=500)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="turn",
            name="conversation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="turns", to="support.conversation"
            ),
        ),
        migrations.AddField(
            model_name="turn",
            name="intent",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="knowledge.category",
            ),
        ),
        migrations.AddField(
            model_name="turn",
            name="merchant",
            field=models.ForeignKey(
                default=knowledge.tenants.scope.current_merchant_id,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="tenants.merchant",
            ),
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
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
                    "turn",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="citations",
                        to="support.turn",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SavedQuestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(max_length=500)),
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
            name="Ticket",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("emergency", "Emergency"),
                            ("food_safety", "Food safety"),
                            ("regulator", "Regulator or exposure"),
                            ("compensation", "Compensation"),
                            ("requested", "Asked for a person"),
                            ("order", "Order problem"),
                            ("unanswered", "The bot could not help"),
                        ],
                        max_length=20,
                        verbose_name="reason",
                    ),
                ),
                (
                    "priority",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Urgent"), (2, "Important"), (3, "Normal")]
                    ),
                ),
                (
                    "triggers",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("order_number", models.CharField(blank=True, max_length=40)),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("active_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("first_reply_at", models.DateTimeField(null=True)),
                ("escalate_at", models.DateTimeField(null=True)),
                ("closed_at", models.DateTimeField(null=True)),
                ("closed_by", models.CharField(blank=True, max_length=200)),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("solved", "Solved"),
                            ("false_alarm", "False alarm"),
                            ("no_reply", "The customer did not reply"),
                            ("lapsed", "Closed automatically"),
                        ],
                        max_length=20,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "claimed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tickets",
                        to="support.conversation",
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
            name="StaffMessage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("author", models.CharField(max_length=200)),
                ("text", models.TextField()),
                ("is_note", models.BooleanField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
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
                    "ticket",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="support.ticket",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="event",
            name="ticket",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="events", to="support.ticket"
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("reference", ""), _negated=True),
                fields=["shop", "reference"],
                name="conversation_reference",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("customer", ""), _negated=True),
                fields=["shop", "customer"],
                name="conversation_customer",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["merchant", "business_date"], name="support_con_merchan_4e9e2a_idx"),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("counted", False), ("is_test", False)),
                fields=["merchant"],
                name="uncounted",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["merchant"], name="due_deliveries"
            ),
        ),
        migrations.AddField(
            model_name="feedback",
            name="merchant",
            field=models.ForeignKey(
                default=knowledge.tenants.scope.current_merchant_id,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="tenants.merchant",
            ),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(
                condition=models.Q(("gap", ""), _negated=True), fields=["merchant", "at"], name="gaps"
            ),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(
                condition=models.Q(("retry_key", ""), _negated=True),
                fields=("retry_key",),
                name="one_turn_a_message",
            ),
        ),
        migrations.AddConstraint(
            model_name="savedquestion",
            constraint=models.UniqueConstraint(fields=("merchant", "text"), name="one_saved_question"),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(
                condition=models.Q(("closed_at", None)), fields=["merchant"], name="open_tickets"
            ),
        ),
        migrations.AddConstraint(
            model_name="ticket",
            constraint=models.UniqueConstraint(
                condition=models.Q(("closed_at", None)), fields=("conversation",), name="one_open_ticket"
            ),
        ),
    ]
