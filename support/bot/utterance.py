"""A customer's message, parsed once into all the forms that the rest of the bot reads."""

import re
from functools import cached_property
from typing import Self

from knowledge.concurrency.transactions import outside_transaction
from knowledge.search import Question, Questions
from knowledge.tenants.models import Merchant
from knowledge.text.normalise import alphanumeric
from support import smalltalk
from support.bot import chat_markup, order_numbers

MAX_CLAUSES = 3
SHORTEST_CLAUSE = 3  # Letters.
_BREAK = re.compile(
    r"[,!?;。\n]+|(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff\d])|(?<=吗)"
    r"|另外|顺便(?:问一?下|问问)?|对了|以及|还有就是|还有(?=.{4})(?<=.{6})"
)
_ASKS = re.compile(
    r"[吗么嘛呢不没咩伐啵]$|(?<![好不])[几啥咋哪](?![都也事])|多[少久长大远]|什么|怎么|怎样|如何|(.)[不没唔]\1|有冇|还是|是否|能否|可否"
    r"|^(?:how|what|when|where|why|can|do|is)\b"
)
_LONG_NUMBER = re.compile(
    r"\d(?:[ -]?\d){6,}"
)  # Such as a phone number, whose digits would outweigh the words.
_DENIED = re.compile(
    "(?:不想|不要|不用|不是要?|不)(?:取消|退款|退单|退钱)|没有?[洒撒漏](?!的)|没有?(?:少送|送错)"
)


def asks(normalised: str) -> bool:
    """Say whether a clause has the form of a question."""
    return bool(_ASKS.search(normalised))


class Utterance:
    """`question` is the message without chat markup and long numbers, and `letters` its letters and digits."""

    def __init__(self, raw: str, questions: Questions | None = None) -> None:
        self.raw = raw
        self.questions = Questions() if questions is None else questions
        self.has_attachment = chat_markup.has_attachment(raw)
        self.own_words = chat_markup.own_words(raw)
        self.order_number = order_numbers.find(self.own_words)
        self.text = _LONG_NUMBER.sub(
            " ", self.order_number.rest if self.order_number else self.own_words
        ).strip()
        self.question = self.questions[self.text]
        self.letters = alphanumeric(self.question.normalised)
        self.smalltalk = smalltalk.kind_of(self.letters)

    @classmethod
    @outside_transaction()
    def prepared(cls, raw: str, merchant: Merchant) -> Self:
        """Parse a message and give it its vectors, if they are on. It may wait for an embedding model."""
        utterance = cls(raw)
        if utterance.searched_texts:
            utterance.questions.attach_optional_channels(merchant)
        return utterance

    @property
    def searched_texts(self) -> list[str]:
        """The keys in `questions` of everything that may be searched for."""
        return [] if self.smalltalk else list(dict.fromkeys([self.text, self.meant_text, *self.clauses]))

    @cached_property
    def meant_text(self) -> str:
        """The text without the clauses that deny a problem: 不想取消，只想改地址 is about the address."""
        clauses = re.split("[,;。 ]+", self.question.normalised)
        kept = [
            clause for clause in clauses if not _DENIED.search(clause) or re.search("[吗么怎为能]", clause)
        ]
        return self.text if len(kept) == len(clauses) else ",".join(kept)

    @cached_property
    def meant(self) -> Question:
        return self.questions[self.meant_text]

    @cached_property
    def clauses(self) -> dict[str, Question]:
        """The clauses that may each ask something. There are none, unless there are at least two."""
        pieces = [piece.strip() for piece in _BREAK.split(self.meant.normalised)]
        pieces = [piece for piece in pieces if len(alphanumeric(piece)) >= SHORTEST_CLAUSE]
        if len(pieces) > MAX_CLAUSES:  # In a long story, only outright questions count.
            pieces = [piece for piece in pieces if asks(piece)][-MAX_CLAUSES:]
        if len(pieces) < 2:
            return {}
        clauses = {piece: self.questions[piece] for piece in pieces}
        clauses = {
            piece: clause
            for piece, clause in clauses.items()
            if len(alphanumeric(clause.essence)) >= SHORTEST_CLAUSE
        }
        return clauses if len(clauses) > 1 else {}
