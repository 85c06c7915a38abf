"""Says which rows of each table a scope may read and write, as PostgreSQL policies."""

from django.apps import apps
from django.db.models import ForeignKey, Model

# These are read to find out which merchant a request is for, so before any merchant is set.
DIRECTORY = {"tenants.Merchant", "tenants.User", "tenants.Membership", "tenants.ApiKey", "tenants.Invitation"}

MERCHANT = "nullif(current_setting('app.merchant', true), '')::bigint"
NO_MERCHANT = f"{MERCHANT} IS NULL"
OWN_ROWS = f"merchant_id = {MERCHANT}"
UNLIMITED = "(SELECT coalesce(current_setting('app.shops', true), '') = '')"
OWN_SHOPS = "ANY((SELECT string_to_array(current_setting('app.shops', true), ','))::bigint[])"

Policies = dict[str, str]  # The clauses of CREATE POLICY, by the end of the policy's name.


def merchant_models() -> list[type[Model]]:
    """Return the models whose rows each belong to one merchant."""
    return [model for model in apps.get_models() if _has_merchant_field(model)]


def _has_merchant_field(model: type[Model]) -> bool:
    return any(field.name == "merchant" for field in model._meta.fields)


def secured_models() -> list[type[Model]]:
    """Return every model whose table has row security."""
    return [apps.get_model("tenants.Merchant"), apps.get_model("tenants.User"), *merchant_models()]


def policies_of(model: type[Model]) -> dict[str, str]:
    """Return the statement that creates each of a table's policies, by the policy's name."""
    table = model._meta.db_table
    policies = _directory_policies(model) if model._meta.label in DIRECTORY else _data_policies(model)
    return {
        f"{table}_{name}": f"CREATE POLICY {table}_{name} ON {table} {clauses}"
        for name, clauses in policies.items()
    }


def _data_policies(model: type[Model]) -> Policies:
    """Return the policies that limit a table to the scope's merchant and shops."""
    policies = {"own_rows": f"USING ({OWN_ROWS})"}
    if visible := _shop_condition(model, with_head_office=True):
        policies["own_shops"] = f"AS RESTRICTIVE USING ({UNLIMITED} OR {visible})"
    # A row that belongs to no shop is head office's.
    writable = _shop_condition(model, with_head_office=False) or "false"
    if writable != visible:
        shared_commands = getattr(model, "SHOPS_MAY", ())
        policies |= _write_limits(f"{UNLIMITED} OR {writable}", except_for=shared_commands)
    return policies


def _directory_policies(model: type[Model]) -> Policies:
    """Return the policies of a table that must be readable before any merchant is set."""
    if model._meta.label == "tenants.User":
        is_member = f"id IN (SELECT user_id FROM tenants_membership WHERE {OWN_ROWS})"
        accounts = f"{NO_MERCHANT} OR ({UNLIMITED} AND {is_member})"
        return {
            "lookup": "USING (true)",
            **_write_limits(accounts, except_for=["INSERT"]),
            "insert": f"AS RESTRICTIVE FOR INSERT WITH CHECK ({NO_MERCHANT} OR NOT is_operator)",
        }
    if model._meta.label == "tenants.Merchant":
        own = f"id = {MERCHANT}"
        return {
            "lookup": f"USING ({NO_MERCHANT} OR {own})",
            **_write_limits(f"{own} AND {UNLIMITED}", except_for=["INSERT"]),
        }
    # A password may be reset only for someone who belongs nowhere else, so all memberships are visible.
    visible = "true" if model._meta.label == "tenants.Membership" else f"{NO_MERCHANT} OR {OWN_ROWS}"
    return {"lookup": f"USING ({visible})", **_write_limits(f"{OWN_ROWS} AND {UNLIMITED}")}


def _write_limits(condition: str, except_for: list[str] | tuple[str, ...] = ()) -> Policies:
    """Return the policies that allow a write only where the condition holds."""
    clauses = {"INSERT": "WITH CHECK", "UPDATE": "USING", "DELETE": "USING"}
    return {
        command.lower(): f"AS RESTRICTIVE FOR {command} {clause} ({condition})"
        for command, clause in clauses.items()
        if command not in except_for
    }


def _shop_condition(model: type[Model], *, with_head_office: bool) -> str:
    """Return the condition for a row to be of the scope's shops, directly or through its parent row.

    It is empty for a table that has nothing to do with shops.
    """
    if model._meta.label == "tenants.Shop":
        return f"id = {OWN_SHOPS}"
    table = model._meta.db_table
    keys = [field for field in model._meta.fields if isinstance(field, ForeignKey)]
    if any(key.name == "shop" for key in keys):
        tracked = getattr(model, "instance_type", model)  # A history table follows its model.
        if with_head_office and getattr(tracked, "SHOPS_SEE_HEAD_OFFICE", False):
            return f"shop_id = {OWN_SHOPS} OR shop_id IS NULL"
        return f"shop_id = {OWN_SHOPS}"
    for key in keys:
        if key.null or not getattr(key, "db_constraint", True):
            continue
        if of_parent := _shop_condition(key.related_model, with_head_office=with_head_office):
            parent = key.related_model._meta.db_table
            query = f"SELECT FROM {parent} WHERE {parent}.{key.target_field.column} = {table}.{key.column}"
            # The parent's own policy hides what cannot be seen, but shows more than may be written.
            if of_parent != _shop_condition(key.related_model, with_head_office=True):
                query += f" AND {of_parent}"
            return f"EXISTS ({query})"
    return ""
