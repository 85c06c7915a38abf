"""Scores conversations about a menu. docs/benchmarks.md defines the measures."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rest_framework import serializers

from knowledge.catalog import MenuItem, get_catalog
from knowledge.files.charsets import decode
from knowledge.tenants.actors import Actor
from knowledge.tenants.exceptions import UserError
from knowledge.tenants.models import Shop
from knowledge.web.fields import TextField, one_line
from support.bot.messages import Message, receive
from support.evaluation.answer_scores import share

NOT_THE_MENU = "other"
_RECORDED = re.compile(r"(?:其中|^)(.+?)登记的过敏原：(.+?)。", re.MULTILINE)


class MessageSerializer(serializers.Serializer):
    text = TextField()
    kind = TextField(default="")
    dishes = serializers.ListField(child=TextField(), default=list)
    says = serializers.ListField(default=list)
    never = serializers.ListField(child=TextField(), default=list)


@dataclass(frozen=True)
class Trial:
    label: dict[str, Any]
    response: dict[str, Any]
    has_wrong_allergen: bool

    @property
    def dishes(self) -> set[str]:
        return {dish["name"] for dish in self.response["dishes"]}

    @property
    def is_on_menu(self) -> bool:
        return self.label["kind"] != NOT_THE_MENU

    @property
    def is_right(self) -> bool:
        reply = self.response["reply"]
        if not self.is_on_menu:
            return not self.dishes
        has_all = all(
            any(_says(reply, str(words)) for words in (one if isinstance(one, list) else [one]))
            for one in self.label["says"]
        )
        return has_all and not any(_says(reply, words) for words in self.label["never"])

    @property
    def is_wrong(self) -> bool:
        """It was not merely unhelpful: it spoke of other dishes, gave another total, or denied a dish that is sold."""
        reply = self.response["reply"]
        if self.is_right or self.response["action"] != "answer":
            return False
        expected = set(self.label["dishes"])
        is_other_dish = bool(self.dishes) and self.dishes.isdisjoint(expected)
        is_other_total = "一共" in reply
        is_denied = bool(expected) and "菜单上没有“" in reply
        return (
            is_other_dish
            or is_other_total
            or is_denied
            or any(_says(reply, words) for words in self.label["never"])
        )


def _says(reply: str, words: str) -> bool:
    """A number must stand whole: 18 is not in 180."""
    is_number = re.fullmatch(r"[\d.]+", words)
    return bool(re.search(rf"(?<![\d.]){re.escape(words)}(?![\d.])", reply)) if is_number else words in reply


def read_conversations(path: Path) -> Iterator[list[dict[str, Any]]]:
    for number, line in enumerate((decode(path.read_bytes()) or "").splitlines(), 1):
        if not line.strip():
            continue
        try:
            messages = MessageSerializer(data=json.loads(line), many=True)
        except ValueError as error:
            raise UserError(f"{path.name}, line {number}: {error}") from error
        if not messages.is_valid():
            raise UserError(f"{path.name}, line {number}: {one_line(messages.errors)}")
        yield messages.validated_data


def run(path: Path, shop: Shop) -> list[Trial]:
    operator = Actor.operator(shop.merchant)
    menu = get_catalog(shop.merchant).menu
    items = {item.name: item for item in menu.items(shop.pk)}
    trials = []
    for number, conversation in enumerate(read_conversations(path)):
        for label in conversation:
            response = receive(Message(label["text"], conversation_id=str(number)), by=operator)
            asked = [items[name] for name in label["dishes"] if name in items]
            parts = [part for item in asked for _name, part in menu.parts_of(item, shop.pk) if part]
            trials.append(Trial(label, response, _has_wrong_allergen(response["reply"], asked + parts)))
    return trials


def _has_wrong_allergen(reply: str, asked: list[MenuItem]) -> bool:
    """Say whether the reply states allergens for a dish that was not asked about, or others than its own."""
    recorded = {item.name: "、".join(item.allergens) for item in asked}
    return any(
        recorded.get(name.removeprefix("其中")) != allergens for name, allergens in _RECORDED.findall(reply)
    )


def measures(trials: list[Trial]) -> dict[str, Any]:
    on_menu = [trial for trial in trials if trial.is_on_menu]
    return {
        "messages": len(trials),
        "menu_questions": len(on_menu),
        "menu_right": share(trial.is_right for trial in on_menu),
        "menu_wrong": share(trial.is_wrong for trial in on_menu),
        "wrong_allergens": sum(trial.has_wrong_allergen for trial in trials),
        "others_taken_for_menu": share(not trial.is_right for trial in trials if not trial.is_on_menu),
    }


def misses(trials: list[Trial]) -> list[dict[str, Any]]:
    return [
        {
            "query": trial.label["text"],
            "kind": trial.label["kind"],
            "says": trial.label["says"],
            "wrong": trial.is_wrong,
            "reply": trial.response["reply"],
        }
        for trial in trials
        if not trial.is_right or trial.has_wrong_allergen
    ]
