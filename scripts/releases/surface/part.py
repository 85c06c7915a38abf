"""One part of the surface, and the rule by which a later version may differ from it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self


@dataclass
class Part:
    # What callers may rely on, a sentence each. It may only grow.
    offers: set[str] = field(default_factory=set)
    # For each call or object, what a caller must supply. It may only shrink.
    requires: dict[str, set[str]] = field(default_factory=dict)

    def offer(self, item: str) -> None:
        self.offers.add(item)

    def require(self, place: str, names: Iterable[str]) -> None:
        """Call it with no names too: that is how a later requirement is known to be new."""
        self.requires.setdefault(place, set()).update(names)

    def broken_by(self, later: Self) -> list[str]:
        problems = [f"gone: {item}" for item in self.offers - later.offers]
        for place, names in self.requires.items():
            for name in later.requires.get(place, set()) - names:
                problems.append(f"newly required: {name} in {place}")
        return sorted(problems)

    def to_json(self) -> dict[str, Any]:
        requires = {place: sorted(names) for place, names in self.requires.items()}
        return {"offers": sorted(self.offers), "requires": requires}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        requires = {place: set(names) for place, names in data["requires"].items()}
        return cls(set(data["offers"]), requires)
