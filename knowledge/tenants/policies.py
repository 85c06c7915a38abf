"""Puts row security on every table that holds a merchant's data. Runs after each migration."""

from django.apps import apps
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import names_digest
from django.db.models import ForeignKey, Model

# Read to find out which merchant a request is for, so before any merchant is set.
DIRECTORY = {"tenants.Membership", "tenants.ApiKey", "tenants.Invitation"}
OWN_ROWS = "merchant_id = nullif(current_setting('app.merchant', true), '')::bigint"

UNLIMITED = "(SELECT coalesce(current_setting('app.shops', true), '') = '')"
OWN_SHOPS = "ANY((SELECT string_to_array(current_setting('app.shops', true), ','))::bigint[])"


def merchant_models() -> list[type[Model]]:
    return [model for model in apps.get_models() if any(f.name == "merchant" for f in model._meta.fields)]


def secure_tables(connection: BaseDatabaseWrapper) -> None:
    with transaction.atomic(using=connection.alias), connection.cursor() as cursor:
        tables = set(connection.introspection.table_names(cursor))
        cursor.execute(
            "SELECT conname FROM pg_constraint UNION SELECT polname FROM pg_policy "
            "UNION SELECT relname || '_forced' FROM pg_class WHERE relrowsecurity AND relforcerowsecurity"
        )
        existing = {name for (name,) in cursor.fetchall()}
        for model in merchant_models():
            if model._meta.db_table in tables:
                for name, statement in _statements(model).items():
                    if name not in existing:
                        cursor.execute(statement)
                        existing.add(name)


def _shop_condition(model: type[Model]) -> str:
    """Which rows someone limited to some shops sees: theirs, and those that hang from theirs."""
    if model._meta.label == "tenants.Shop":
        return f"id = {OWN_SHOPS}"
    keys = [field for field in model._meta.fields if isinstance(field, ForeignKey)]
    if any(key.name == "shop" for key in keys):
        is_shared = getattr(getattr(model, "instance_type", model), "SHOPS_SEE_HEAD_OFFICE", False)
        return f"shop_id = {OWN_SHOPS}" + " OR shop_id IS NULL" * is_shared
    for key in keys:
        if not key.null and getattr(key, "db_constraint", True) and _shop_condition(key.related_model):
            parent = key.related_model._meta.db_table
            return f"EXISTS (SELECT FROM {parent} p WHERE p.{key.target_field.column} = {model._meta.db_table}.{key.column})"
    return ""


def _statements(model: type[Model]) -> dict[str, str]:
    table = model._meta.db_table
    statements = {}
    if model._meta.label not in DIRECTORY:
        statements[f"{table}_forced"] = (
            f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY"
        )
        statements[f"{table}_own_rows"] = f"CREATE POLICY {table}_own_rows ON {table} USING ({OWN_ROWS})"
        if condition := _shop_condition(model):
            statements[f"{table}_own_shops"] = (
                f"CREATE POLICY {table}_own_shops ON {table} AS RESTRICTIVE USING ({UNLIMITED} OR {condition})"
            )
    # Foreign keys ignore row security, so a second key makes both ends share a merchant.
    for field in model._meta.fields:
        if (
            isinstance(field, ForeignKey)
            and getattr(field, "db_constraint", True)
            and field.related_model in merchant_models()
        ):
            target, key = field.related_model._meta.db_table, field.target_field.column
            name = f"same_merchant_{names_digest(table, str(field.column), length=12)}"
            statements[f"{target}_in_merchant"] = (
                f"ALTER TABLE {target} ADD CONSTRAINT {target}_in_merchant UNIQUE ({key}, merchant_id)"
            )
            statements[name] = (
                f"ALTER TABLE {table} ADD CONSTRAINT {name} FOREIGN KEY ({field.column}, merchant_id) "
                f"REFERENCES {target} ({key}, merchant_id) DEFERRABLE INITIALLY DEFERRED"
            )
    return statements
