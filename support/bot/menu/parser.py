"""Works out what a message asks about the menu, if anything."""

import re

from knowledge.catalog import Menu, MenuItem
from knowledge.text.normalise import alphanumeric, normalise
from knowledge.text.numerals import NUMBER, value_of
from knowledge.text.prices import UNITS
from support.bot.menu import mentions, orders, wordings, words
from support.bot.menu.mentions import Named
from support.bot.menu.orders import Line
from support.bot.menu.questions import ABOUT_ONE_DISH, Context, Kind, MenuQuestion

MOST_AROUND_A_NAME = 5  # Letters, in a message that only names a dish.


class Parser:
    """Reads one normalised message against one shop's menu."""

    def __init__(self, text: str, menu: Menu, shop_id: int, context: Context) -> None:
        for pinyin, written in words.PINYIN.items():
            text = re.sub(pinyin, written, text)
        self.text = text
        self.menu = menu
        self.shop_id = shop_id
        self.context = context
        self.earlier = menu.items(shop_id, context.dish_ids)
        self.focus = self.earlier[0] if len(self.earlier) == 1 else None
        found = mentions.find(text, menu, shop_id)
        if re.search("(?:啥|什么|哪[些个道])菜", text):
            found = [one for one in found if text[one.start : one.end] != "菜"]
        avoided = {i for match in wordings.AVOIDED.finditer(text) for i in range(*match.span())}
        found = [one for one in found if not (one.start in avoided and one.end - 1 in avoided)]
        self.named = [one for one in found if not wordings.NOT_THIS.search(text[: one.start])]
        if self.focus:  # 这个套餐 is the one just spoken of.
            self.named = [one for one in self.named if not self._points_at_focus(one)]
        for one in self.named:
            if not one.is_whole and (in_section := self._section_named(one)):
                one.items = one.family = list({item.id: item for item in one.family + in_section}.values())
        self.thing = ""

    def _points_at_focus(self, named: Named) -> bool:
        return (
            not named.is_whole
            and self.text[: named.start].endswith(("这个", "这", "这款"))
            and named.end - named.start <= 2
        )

    def _section_named(self, named: Named) -> list[MenuItem]:
        """Return the dishes under a heading with these words. 啤酒 covers those whose names lack it."""
        said = self.text[named.start : named.end]
        sections = self.menu.sections
        headings = [said] if named.items else [heading for heading in sections if said in heading]
        return self.menu.items(self.shop_id, [pk for heading in headings for pk in sections.get(heading, ())])

    def question(self, *, asks_what_is_sold: bool, asks_of_food: bool) -> MenuQuestion | None:
        """Return the question. The arguments are the topic model's view, for wordings that we do not know."""
        self._take_out_thing()
        rest = self._without_names()
        if wordings.NOT_THE_MENU.search(self._clauses_on_food(rest)) and not self.is_about_allergens:
            return None
        for one in self.named:
            self._narrow(one)
        if self.earlier and not self.named and (other := self._other_subject()) is not None:
            if mentions.is_food(other):
                return MenuQuestion(Kind.NOT_SOLD, is_named=True, thing=other)
            return self._on_many(rest)
        question = (
            self._on_many(rest)
            or self._not_sold(rest, asks_what_is_sold)
            or self._on_dishes(rest, self._kind_for_dishes(rest))
        )
        if question is None and asks_of_food and self._is_asked(rest) and (self.named or self.focus):
            return self._on_dishes(rest, Kind.DETAILS)
        return question

    def _other_subject(self) -> str | None:
        """Return what else a question on allergens may be about, or None if it is surely about the last dish.

        After 煎饺多少钱, the question 凉皮里有花生吗 must not get the dumplings' allergens.
        """
        if not (self.is_about_allergens or self.thing):
            return None
        subject = words.ALLERGENS.sub(" ", self.text.replace(self.thing or " ", " "))
        subject = wordings.NO_SUBJECT.sub(" ", wordings.PRICE.sub(" ", subject))
        other = mentions.other_food(subject)
        own_words = normalise(" ".join(f"{item.name} {item.possible_ingredients}" for item in self.earlier))
        if len(other) > 1 and other not in own_words:
            return other
        return None if self.context.is_latest or re.search("[这那它刚]", self.text) else ""

    @property
    def is_about_allergens(self) -> bool:
        return bool(re.search("过敏|致敏|不耐", self.text) or words.ALLERGENS.fullmatch(self.thing))

    @property
    def is_bare(self) -> bool:
        """The message holds little besides a dish's name, a size and a question word."""
        return len(alphanumeric(words.STOP.sub("", self._without_names()))) <= 1 and bool(
            self._is_asked(self.text) or self.context.kind or len(self.text) < 8
        )

    @property
    def asks_for_description(self) -> bool:
        rest = self._without_names()
        left = words.STOP.sub("", wordings.DESCRIBE.sub("", rest))
        return bool(self.named and wordings.DESCRIBE.search(rest) and not alphanumeric(left))

    @property
    def has_question_word(self) -> bool:
        return self._is_asked(self.text) or bool(wordings.PRICE.search(self.text))

    def _without_names(self) -> str:
        rest = list(self.text)
        for one in self.named:
            rest[one.start : one.end] = "□" * (one.end - one.start)
        return "".join(rest)

    @staticmethod
    def _clauses_on_food(rest: str) -> str:
        """Return the clauses that name a dish and ask its price, or else all. The others may ask something else."""
        clauses = [
            clause
            for clause in re.split("[ ,;。?!]", rest)
            if "□" in clause and wordings.PRICE.search(clause)
        ]
        return " ".join(clauses) or rest

    def _take_out_thing(self) -> None:
        """In 担担面有花生吗, 花生 is something in the dish, although the shop may sell 老醋花生 too."""
        spans = [found.span(1) for found in wordings.DECLARED.finditer(self.text)]
        if spans:
            self.thing = self.text[slice(*spans[0])]
        for found in wordings.HOLDS.finditer(self.text):
            is_in_a_name = any(one.start <= found.start() < one.end for one in self.named)
            is_pointer = bool(re.search("那[款个种]|的那", found[0]))
            if (
                is_in_a_name
                or is_pointer
                or (found[2].endswith("的") and not words.ALLERGENS.fullmatch(found[2][:-1]))
                or orders.count_in(found[2])
            ):
                continue
            has_subject = any(one.end <= found.start() and one.start not in dict(spans) for one in self.named)
            is_dish = any(one.is_whole and (one.start, one.end) == found.span(2) for one in self.named)
            is_allergen = bool(words.ALLERGENS.fullmatch(found[2].removesuffix("的")))
            is_inside = (
                "有" not in found[1]
                or "里" in self.text
                or (is_allergen and not is_dish)
                or found[2] in "葱姜蒜酒香菜"
            )
            is_food = is_allergen or bool(
                words.FOOD & set(found[2]) and not wordings.BY_KIND[Kind.OPTIONS].search(found[2])
            )
            if is_food and (has_subject or (self.focus and is_inside)):
                self.thing = found[2].removesuffix("的")
                spans.append(found.span(2))
        without = wordings.WITHOUT.search(self.text)
        if without and without[0][0] != "有" and re.search(wordings.WHICH, self.text):
            self.thing = without[1]
            spans.append(without.span(1))
        if asks_which := wordings.WHICH_HOLDS.search(self.text):
            self.thing = asks_which[1]
            spans.append(asks_which.span(1))
        self.named = [
            one for one in self.named if not any(one.start < end and start < one.end for start, end in spans)
        ]

    def _narrow(self, named: Named) -> None:
        """Choose among the dishes that a name may mean, by what was just spoken of and by the size."""
        points_back = self.text[named.end : named.end + 1] in ("的", "那", "呢")
        asks_for_others = re.search("别的|其[他它]|不辣的", self.text[: named.start])
        if self.earlier and named.items and (points_back or not named.is_whole) and not asks_for_others:
            pool = named.family if points_back else named.items
            among_earlier = [item for item in pool if item in self.earlier]
            siblings = [
                item for item in pool if self.focus and item != self.focus and _is_sibling(item, self.focus)
            ]
            if (
                self.focus
                and points_back
                and siblings
                and not (named.is_whole and named.items[0] in siblings)
            ):
                among_earlier = _most_alike(siblings, self.focus)
            if among_earlier and not (named.is_whole and self.focus in among_earlier):
                named.items = among_earlier
        if len(named.items) > 1:
            with_size = [
                item
                for item in named.items
                if len(item.sizes) > 1 and orders.size_in(self._around(named), item)[0]
            ]
            extras = [item for item in named.items if words.EXTRAS.search(" ".join(item.dish.sections))]
            is_added = bool(re.search(rf"加(?:{NUMBER})?[{UNITS}]?$", self.text[: named.start]))
            named.items = with_size or (extras if is_added else []) or named.items

    def _around(self, named: Named) -> str:
        return f"{self.text[: named.start]} {self.text[named.end :]}"

    def _pool(self, rest: str) -> list[MenuItem]:
        """Return the dishes that a question about several is limited to. It is empty for the whole menu."""
        in_section = mentions.section_in(self.text, self.menu, self.shop_id)
        by_name = [item for one in self.named if one.items for item in one.family]
        pool = list({item.id: item for item in in_section + by_name}.values())
        is_after_list = self.context.kind in (Kind.KINDS, Kind.MILD) and re.search("哪|最便宜", rest)
        leans_back = (is_after_list or re.search("这[些里几]|那[些几]|其中|^哪", rest)) and len(
            self.earlier
        ) > 1
        return pool or (self.earlier if leans_back else [])

    def _on_many(self, rest: str) -> MenuQuestion | None:
        """Return a question that is about a part of the menu, and not about one dish."""
        one = self.named[0] if len(self.named) == 1 else None
        is_one_dish = bool(
            one and one.item and (one.is_whole or one.end - one.start > 2 or not self._is_a_heading(one))
        )
        asks_which = re.search(wordings.WHICH, rest)
        budget = wordings.BUDGET.search(rest)
        party = wordings.PARTY.search(rest) if wordings.FOR_A_PARTY.search(self.text) or budget else None
        if self.is_about_allergens:
            is_declared = (
                wordings.DECLARED.search(self.text) and not (one and one.item) and len(self.named) < 2
            )
            is_general = self.thing and (
                (not self.named and (asks_which or not self.focus)) or (is_declared and self.named)
            )
            kind = Kind.ALLERGENS if is_general else None
        elif wordings.BY_KIND[Kind.CHEAPEST].search(rest):
            kind = Kind.CHEAPEST
        elif budget:
            kind = Kind.BUDGET
        elif party and not (one and one.is_whole):
            kind = Kind.PARTY
        elif is_one_dish:
            kind = None
        elif wordings.MILD.search(rest) and (
            asks_which or "推荐" in rest or (not self.focus and re.search("有.*的", rest))
        ):
            kind = Kind.MILD
        elif wordings.BY_KIND[Kind.RECOMMEND].search(rest):
            kind = Kind.RECOMMEND
        else:
            kind = Kind.KINDS if self._asks_for_kinds(rest) else None
        if kind is None:
            return None
        pool = [] if kind == Kind.ALLERGENS else self._pool(rest)
        return MenuQuestion(
            kind,
            pool,
            is_named=bool(pool),
            thing=self.thing,
            amount=value_of(next(filter(None, budget.groups()))) if budget else 0,
            people=round(value_of(party[1].replace("几", "三"))) if party else 0,
        )

    def _is_a_heading(self, named: Named) -> bool:
        return len(self._section_named(named)) > 1

    def _asks_for_kinds(self, rest: str) -> bool:
        if (
            len(self.named) == 1
            and len(self.named[0].items) <= 3
            and re.search("口味|辣度|规格|几种[锅杯碗]|[份分]量|里[面头边有]", rest)
        ):
            return False
        if self.focus and re.search("配菜是|菜码|^都?有(?:啥|什么|哪些)菜", self.text):
            return False
        if any(not one.items for one in self.named):
            return False
        has_pool = bool(self.named or mentions.section_in(self.text, self.menu, self.shop_id))
        if not has_pool:
            return bool(
                re.search(
                    r"菜单|卖[些点]?[啥什]|^(?:你们?家?|店里)?都?有[些点]?(?:啥|什么|哪些)(?:菜|吃的|东西)",
                    rest,
                )
            )
        is_about_one = (
            re.search("[啥么些]口?味|辣度|规格|里[面头]?都?有", rest)
            and len(self.named) == 1
            and self.focus in self.named[0].items
        )
        asks = re.search(wordings.WHICH, rest) or (
            not self.named and (wordings.BY_KIND[Kind.AVAILABLE].search(rest) or wordings.PRICE.search(rest))
        )
        return bool(asks and not is_about_one)

    def _not_sold(self, rest: str, asks_what_is_sold: bool) -> MenuQuestion | None:
        unknown = next((one for one in self.named if not one.items), None)
        if self.named and unknown is None:
            return None
        name = self.text[unknown.start : unknown.end] if unknown else mentions.other_food(self.text)
        asks = (
            wordings.BY_KIND[Kind.AVAILABLE].search(rest)
            or wordings.PRICE.search(rest)
            or (unknown and self.is_about_allergens)
        )
        follows = self.context.kind in (Kind.NOT_SOLD, Kind.PRICE, Kind.AVAILABLE) and rest.rstrip(
            "?"
        ).endswith("呢")
        is_choice = self.focus and (
            self.thing
            or wordings.BY_KIND[Kind.OPTIONS].search(name)
            or orders.size_in(self.text, self.focus)[0]
        )
        is_dish = mentions.is_food(name) or (asks_what_is_sold and 2 < len(name) <= mentions.LONGEST_NAME)
        is_dish = is_dish or bool(follows and self.context.kind == Kind.NOT_SOLD and len(name) > 1)
        if not (asks or follows) or not is_dish or (is_choice and not unknown):
            return None
        if near := mentions.misspelt(name, unknown.family if unknown else []):
            return MenuQuestion(
                self._kind_for_dishes(rest) or Kind.PRICE,
                near,
                is_ambiguous=True,
                is_named=True,
                thing=self.thing,
            )
        if not unknown and (served_as := self._having(name)):
            return MenuQuestion(Kind.KINDS, served_as, is_named=True)
        return MenuQuestion(Kind.NOT_SOLD, unknown.family if unknown else [], is_named=True, thing=name)

    def _having(self, name: str) -> list[MenuItem]:
        """Return the dishes that come in this size or option, or have this ingredient."""
        having = [
            dish.pk
            for dish in self.menu.dishes.values()
            if any(
                name in word
                for word in [*dish.options, *dish.ingredients, *(size["name"] for size in dish.sizes)]
            )
        ]
        return self.menu.items(self.shop_id, having)

    def _on_dishes(self, rest: str, kind: Kind | None) -> MenuQuestion | None:
        named = [one for one in self.named if one.items]
        if len(named) < len(self.named):
            return None
        if kind is None or not (named or self.earlier):
            return None
        question = MenuQuestion(
            kind, is_named=bool(named), thing=self.thing, also_price=bool(wordings.PRICE.search(rest))
        )
        question.is_as_written = all(one.is_as_written for one in named)
        if kind == Kind.ALLERGENS and not self.thing and not re.search("过敏|致敏", rest):
            question.thing = self.context.thing
        unclear = next(
            (one.items for one in named if not one.item), [] if named or self.focus else self.earlier
        )
        if unclear:
            question.items = unclear
            question.is_ambiguous = True
            question.kind = Kind.PRICE if kind == Kind.TOTAL else kind
            return question
        question.lines = self._lines(named, rest, adds_to_focus=kind == Kind.TOTAL)
        question.items = list({line.item.id: line.item for line in question.lines}.values())
        is_several = len(question.lines) > len(question.items) or any(
            line.count != 1 for line in question.lines
        )
        if kind == Kind.PRICE and is_several:
            question.kind = Kind.TOTAL
        # A count that belongs to no dish means that one was not understood, and the sum would be wrong.
        sized = sum(bool(line.size and orders.count_in(line.size["name"])) for line in question.lines)
        is_incomplete = (
            orders.counts_in(rest) > len(question.lines) + sized
            or ("各" in rest and len(named) < 2)
            or ("这个" in rest and not self.focus)
        )
        if question.kind == Kind.TOTAL and is_incomplete:
            question.kind = Kind.PRICE
        question.also_price |= (
            kind == self.context.kind and kind == Kind.OPTIONS and not wordings.BY_KIND[kind].search(rest)
        )
        return question

    def _kind_for_dishes(self, rest: str) -> Kind | None:
        if self.is_about_allergens:
            return Kind.ALLERGENS
        if self.thing:
            return Kind.CONTENTS
        is_sum = len(self.named) > 1 and not re.search("分别|各多|各是|都是?多", rest)
        adds = bool(self.focus and re.search(rf"(?:[{UNITS}这个]的?|再)[加带]", rest) and self.named)
        if wordings.SUM.search(rest):
            return Kind.TOTAL
        if wordings.PRICE.search(rest) and not re.search(rf"多少[{UNITS}克]", rest):
            return Kind.TOTAL if is_sum or adds else Kind.PRICE
        own = self.named[0].item if self.named else self.focus
        if own and self._names_a_choice(rest, own):
            return Kind.OPTIONS
        if self.asks_for_description:
            return Kind.DETAILS
        if not self.named and not self._is_only_about_focus(rest):
            return None
        for kind in (Kind.SIZES, Kind.OPTIONS, Kind.CONTENTS, Kind.AVAILABLE):
            is_off_subject = (
                kind == Kind.AVAILABLE
                and not self.named
                and not re.search("还有|卖[完光]|有货|^有[吗么没]", rest)
            )
            if wordings.BY_KIND[kind].search(rest) and self._is_asked(rest) and not is_off_subject:
                return kind
        return self._kind_of_follow_up(rest, adds)

    @staticmethod
    def _is_asked(rest: str) -> bool:
        return bool(
            re.search(
                rf"{wordings.ASKING}(?:\W|$)|[啥几哪]|什么|多[少大重辣]|(.)[不没]\1|还是|有[冇没无]|[得唔]得",
                rest,
            )
        )

    def _names_a_choice(self, rest: str, item: MenuItem) -> bool:
        return self._is_asked(rest) and any(
            len(option) > 1 and normalise(option) in rest for option in item.dish.options
        )

    def _is_only_about_focus(self, rest: str) -> bool:
        """Say whether a message that names no dish has little in it besides the question and the dish's own words."""
        left = rest
        for pattern in (*wordings.BY_KIND.values(), words.STOP):
            if pattern is not wordings.BY_KIND[Kind.AVAILABLE]:
                left = pattern.sub("", left)
        return len(alphanumeric(left)) <= 5

    def _kind_of_follow_up(self, rest: str, adds: bool) -> Kind | None:
        """那大份呢 and 番茄的呢 ask the last question again. A dish's name by itself asks its price."""
        item = self.named[0].item if self.named else self.focus
        size, left = orders.size_in(rest, item) if item else (None, rest)
        is_a_statement = re.search("点的是|来[一两个份]|我要|给我|就要|下单|就这|好[吃喝]|了$|没给", rest)
        if is_a_statement or len(alphanumeric(words.STOP.sub("", left.replace("换成", "")))) > bool(
            self.context.kind
        ):
            return None
        if adds and (self.context.kind == Kind.TOTAL or orders.count_in(rest) or rest.endswith("呢")):
            return Kind.TOTAL
        if size or (
            orders.count_in(rest) and self.context.kind in (Kind.PRICE, Kind.TOTAL) and self._is_asked(rest)
        ):
            return Kind.PRICE
        if not self.named or len(alphanumeric(rest)) > MOST_AROUND_A_NAME:
            return None
        return Kind(self.context.kind) if self.context.kind in ABOUT_ONE_DISH else Kind.PRICE

    def _lines(self, named: list[Named], rest: str, *, adds_to_focus: bool) -> list[Line]:
        """Give each dish the sizes and counts that stand with it."""
        usual = self.context.size
        if not named and self.focus:
            lines = orders.lines_of(rest, self.focus, usual if adds_to_focus or orders.count_in(rest) else "")
            if "都" in rest and self.context.lines:  # 都换成大杯呢 keeps the count.
                lines = [Line(line.item, line.size, self.context.lines[0][2]) for line in lines]
            return lines
        if len(named) == 1 and not adds_to_focus and (item := named[0].item):
            return orders.lines_of(rest, item)
        pieces = [
            rest[earlier.end if earlier else 0 : later.start if later else None]
            for earlier, later in zip([None, *named], [*named, None], strict=True)
        ]
        lines = []
        *opening, before = wordings.BETWEEN_LINES.split(pieces[0])
        lead = "".join(opening)
        if (
            not opening and self.text[named[0].start] == "加"
        ):  # The 加 of 大杯加一份浓缩 is a part of the name.
            lead = before
            before = ""
        adds_to_all = re.match("那?再[加来带]", self.text) or (
            self.text.startswith("加") and wordings.SUM.search(rest)
        )
        if adds_to_all:
            lines += self._earlier_lines()
        if self.focus and (orders.count_in(lead) or orders.size_in(lead, self.focus)[0] or "这个" in lead):
            lines += orders.lines_of(lead, self.focus, usual)
        for position, one in enumerate(named, 1):
            parts = wordings.BETWEEN_LINES.split(pieces[position])
            is_last = position == len(named)
            # In 两碗面一瓶可乐 the count comes first, and in 面两碗可乐一瓶 it comes last.
            goes_with_next = len(parts) == 1 and not is_last and orders.count_in(before) is not None
            after = "" if goes_with_next else " ".join(parts if is_last or len(parts) == 1 else parts[:-1])
            lines += orders.lines_of(
                f"{before} {after}", one.items[0], usual if one.item == self.focus else ""
            )
            before = parts[-1] if goes_with_next or len(parts) > 1 else ""
        return lines

    def _earlier_lines(self) -> list[Line]:
        return [
            Line(item, next((size for size in item.sizes if size["name"] == size_name), None), count)
            for dish_id, size_name, count in self.context.lines
            for item in self.menu.items(self.shop_id, [dish_id])
        ]


def _is_sibling(item: MenuItem, focus: MenuItem) -> bool:
    return bool(set(item.dish.sections) & set(focus.dish.sections)) or item.name[-2:] == focus.name[-2:]


def _most_alike(items: list[MenuItem], focus: MenuItem) -> list[MenuItem]:
    shared = [len(set(item.name) & set(focus.name)) for item in items]
    return [item for item, count in zip(items, shared, strict=True) if count == max(shared)]
