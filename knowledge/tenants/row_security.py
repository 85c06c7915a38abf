"""Puts the policies and the same-merchant keys on the tables, and finds the tables where they differ."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import names_digest
from django.db.models import ForeignKey, Model

from knowledge.tenants.policies import merchant_models, policies_of, secured_models

FORCED_TABLES = """
    SELECT relname FROM pg_class
    WHERE relrowsecurity AND relforcerowsecurity AND relnamespace = 'public'::regnamespace
"""
INSTALLED_POLICIES = """
    SELECT relname, polname, obj_description(pg_policy.oid, 'pg_policy'), concat_ws(
        ' ', polcmd, polpermissive, polroles, pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid))
    FROM pg_policy JOIN pg_class ON pg_class.oid = polrelid WHERE relnamespace = 'public'::regnamespace
"""


@dataclass(frozen=True)
class InstalledPolicy:
    comment: str | None
    definition: str

    def fingerprint(self, statement: str) -> str:
        """Hash the policy together with the statement that should have made it.

        PostgreSQL rewords a policy, so the two cannot be compared. This hash is kept as the policy's comment,
        and stops matching when either a new version or someone with SQL changes one of them.
        """
        return sha256(f"{statement}\n{self.definition}".encode()).hexdigest()


PoliciesByTable = dict[str, dict[str, InstalledPolicy]]  # By table, and then by the policy's name.


def outdated_models(connection: BaseDatabaseWrapper) -> list[type[Model]]:
    """Return the models whose tables lack row security, or have other policies than this version's."""
    with connection.cursor() as cursor:
        tables = set(connection.introspection.table_names(cursor))
        cursor.execute(FORCED_TABLES)
        forced = {table for (table,) in cursor.fetchall()}
        installed = _installed_policies(cursor)
    outdated = []
    for model in secured_models():
        table = model._meta.db_table
        if table not in tables:
            continue
        if table not in forced or not _policies_match(policies_of(model), installed.get(table, {})):
            outdated.append(model)
    return outdated


def secure_tables(connection: BaseDatabaseWrapper) -> None:
    """Replace the policies of every outdated table, and add the keys that are missing."""
    with transaction.atomic(using=connection.alias), connection.cursor() as cursor:
        _add_same_merchant_keys(cursor)
        outdated = outdated_models(connection)
        installed = _installed_policies(cursor)
        for model in outdated:
            table = model._meta.db_table
            cursor.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
            for name in installed.get(table, {}):
                cursor.execute(f"DROP POLICY {connection.ops.quote_name(name)} ON {table}")
            for statement in policies_of(model).values():
                cursor.execute(statement)
        installed = _installed_policies(cursor)
        for model in outdated:
            _save_fingerprints(cursor, model, installed)


def _save_fingerprints(cursor: Any, model: type[Model], installed: PoliciesByTable) -> None:
    table = model._meta.db_table
    for name, statement in policies_of(model).items():
        fingerprint = installed[table][name].fingerprint(statement)
        cursor.execute(f"COMMENT ON POLICY {name} ON {table} IS '{fingerprint}'")


def _installed_policies(cursor: Any) -> PoliciesByTable:
    cursor.execute(INSTALLED_POLICIES)
    by_table: PoliciesByTable = {}
    for table, name, comment, definition in cursor.fetchall():
        by_table.setdefault(table, {})[name] = InstalledPolicy(comment, definition)
    return by_table


def _policies_match(wanted: dict[str, str], installed: dict[str, InstalledPolicy]) -> bool:
    return wanted.keys() == installed.keys() and all(
        policy.comment == policy.fingerprint(wanted[name]) for name, policy in installed.items()
    )


def _add_same_merchant_keys(cursor: Any) -> None:
    """Give each foreign key a twin that includes the merchant, since foreign keys ignore row security."""
    cursor.execute("SELECT conname FROM pg_constraint")
    existing = {name for (name,) in cursor.fetchall()}
    # After a migration to an earlier state, the models have columns that the tables lack.
    cursor.execute(
        "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'public'"
    )
    columns = set(cursor.fetchall())

    def add_constraint(table: str, name: str, definition: str) -> None:
        if name not in existing:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")
            existing.add(name)

    models = merchant_models()
    for model in models:
        table = model._meta.db_table
        for field in model._meta.fields:
            if not isinstance(field, ForeignKey):
                continue
            is_enforced = getattr(field, "db_constraint", True)
            if not ((table, field.column) in columns and is_enforced and field.related_model in models):
                continue
            target = field.related_model._meta.db_table
            target_columns = f"({field.target_field.column}, merchant_id)"
            add_constraint(target, f"{target}_in_merchant", f"UNIQUE {target_columns}")
            add_constraint(
                table,
                f"same_merchant_{names_digest(table, str(field.column), length=12)}",
                f"FOREIGN KEY ({field.column}, merchant_id) REFERENCES {target} {target_columns} "
                "DEFERRABLE INITIALLY DEFERRED",
            )
