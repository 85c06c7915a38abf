"""Shops and their facts from a sheet. Any column that is not a shop's field is a fact."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import time

from django.db import transaction
from django.utils.translation import gettext as _

from knowledge.articles.facts import check_fact_count, check_facts
from knowledge.catalog import get_catalog
from knowledge.changes import Edit, ProposalResult, lock_knowledge, propose
from knowledge.files import grids
from knowledge.files.rows import Row, check_size, row_name
from knowledge.import_export.importer import refuse_errors
from knowledge.models import ChangeSource, Fact
from knowledge.presets.starters import FACT_EXAMPLES
from knowledge.tenants.actors import Actor, Permission
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.models import Merchant, Shop
from knowledge.tenants.shops import check_shop, save_shops
from knowledge.text.normalise import alphanumeric, normalise

MAX_SHOPS = 2000
NAMES = {
    "code": "门店编号 门店编码 门店代码 店铺编号 店号 编号 编码 code shopcode",
    "name": "门店名称 店铺名称 店名 门店 名称 name shopname",
    "region": "区域 地区 大区 片区 region",
    "time_zone": "时区 timezone",
    "cutoff": "换日时间 日切时间 日切 营业日起点 cutoff",
    "": "序号 备注",
}
TOTALS = ("合计", "总计", "小计")
_FIELDS = {name: field for field, names in NAMES.items() for name in names.split()}
_CLOCK = re.compile(r"(?:凌晨|早上|上午)?([01]?\d|2[0-3])(?:[:点时](?:([0-5]\d)(?::00|分)?)?)?")


@dataclass(frozen=True)
class PlannedShop:
    row: Row
    shop: Shop
    fate: str  # error, created, updated or unchanged
    facts: dict[str, str]  # Those that differ from the shop's now.


def read(data: bytes) -> list[Row]:
    check_size(len(data))
    rows = [row for grid in grids.from_file(data, as_shown=True) for row in _rows(grid)]
    if not rows:
        raise UserError(_("No shops were found. The sheet needs a header with 门店编号 and 门店名称."))
    if len(rows) > MAX_SHOPS:
        raise UserError(_("The file has more than 2,000 shops. Split it."))
    return rows


def _column(header: str) -> str:
    header = header.strip("{}｛｝* \n")
    return _FIELDS.get(alphanumeric(normalise(header)), header and f"fact {header}")


def _rows(grid: grids.Grid) -> Iterator[Row]:
    header: list[str] = []
    for number, cells in grid.rows:
        columns = [_column(cell) for cell in cells]
        if "code" in columns:
            check_fact_count(sum(column.startswith("fact ") for column in columns))
            if len(set(named := list(filter(None, columns)))) < len(named):
                raise UserError(f"{row_name(number)}: {_('Two columns mean the same thing.')}")
            header = columns
        elif header and cells[0].strip() not in TOTALS:
            padded = [*cells, *[""] * len(header)]
            fields = {
                column: " ".join(cell.split()) for column, cell in zip(header, padded, strict=False) if column
            }
            error = _(
                "It has more cells than the header. Put quotation marks around text that holds a comma."
            )
            yield Row(row_name(number), fields, error * any(cells[len(header) :]))


def plan(rows: list[Row]) -> list[PlannedShop]:
    """Sets `error` on the rows that have one."""
    shops = {shop.code: shop for shop in Shop.objects.all()}
    spellings = {normalise(code).lstrip("0"): code for code in shops}
    facts = {(shop, name): value for shop, name, value in Fact.objects.values_list("shop", "name", "value")}
    planned, seen = [], set()
    for row in rows:
        code = row.fields["code"]
        shop = shops.get(code) or Shop(code=code)
        before = (shop.name, shop.region, shop.time_zone, shop.cutoff)
        given = {name[5:]: value for name, value in row.fields.items() if name.startswith("fact ")}
        try:
            twin = spellings.setdefault(normalise(code).lstrip("0"), code)
            if code in seen or (twin != code and not shop.pk):
                raise UserError(
                    _("%(code)s looks like the shop %(twin)s again. Were its leading zeros lost?")
                    % {"code": code, "twin": twin}
                )
            seen.add(code)
            _fill(shop, row.fields, given)
        except UserError as refusal:
            row.error = row.error or str(refusal)
        changed = {
            name: value
            for name, value in given.items()
            if value != (facts.get((shop.pk, name), "") if shop.pk else "")
        }
        is_same = not changed and before == (shop.name, shop.region, shop.time_zone, shop.cutoff)
        fate = "error" if row.error else "created" if not shop.pk else "unchanged" if is_same else "updated"
        planned.append(PlannedShop(row, shop, fate, changed))
    return planned


def unused_columns(planned: list[PlannedShop], merchant: Merchant) -> list[str]:
    """地址 where the answers say 门店地址 would leave the old address in use."""
    used = {name for entry in get_catalog(merchant).index.entries for name in entry.analysis.facts}
    return sorted({name for item in planned for name in item.facts} - used - FACT_EXAMPLES.keys())


def _fill(shop: Shop, fields: dict[str, str], facts: dict[str, str]) -> None:
    for name in fields.keys() & {"name", "region", "time_zone"}:
        setattr(
            shop, name, "Asia/Shanghai" if (name, fields[name]) == ("time_zone", "北京时间") else fields[name]
        )
    if (cutoff := fields.get("cutoff")) is not None:
        if cutoff and not (found := _CLOCK.fullmatch(normalise(cutoff))):
            raise UserError(_("“%s” is not a time. Write it like 05:00.") % cutoff[:20])
        shop.cutoff = time(int(found[1]), int(found[2] or 0)) if cutoff and found else None
    check_shop(shop)
    check_facts(facts)


@transaction.atomic
def import_shops(
    rows: list[Row], *, by: Actor, source: str, approved: bool = False
) -> tuple[list[PlannedShop], ProposalResult]:
    """A file with errors changes nothing. Facts follow the usual approval rules."""
    by.require(Permission.OWN)
    lock_knowledge(by.merchant)
    planned = plan(rows)
    refuse_errors(rows)
    save_shops([item.shop for item in planned if item.fate != "unchanged"], by=by)
    known = {(fact.shop_id, fact.name): fact for fact in Fact.objects.all()}
    edits = [
        Edit.of(fact, value=value)
        if (fact := known.get((item.shop.pk, name)))
        else Edit(Fact, {"name": name, "value": value, "shop_id": item.shop.pk})
        for item in planned
        for name, value in item.facts.items()
    ]
    return planned, propose(edits, by=by, door=ChangeSource.IMPORT, reason=source, approved=approved)
