"""Bridges how staff ask and how handbooks are written: 睡过头 is answered by 迟到, and 啥时候 by 每月.

It is a word-translation model (IBM Model 1), learnt from pairs of a written sentence and a spoken question.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import numpy as np

from knowledge.learning.cache import trained_once
from knowledge.learning.child import in_child_process
from knowledge.learning.example_files import lines_of
from knowledge.presets import FOLDER
from knowledge.search.passages.postings import Postings
from knowledge.text.grams import terms
from knowledge.text.matrix import nearest, spans
from knowledge.text.normalise import normalise

PAIR_FILES = sorted((FOLDER / "staff").glob("*.txt"))
SYNONYM_FILE = FOLDER / "staff-vocabulary.txt"
WORDING_SOURCES = [Path(__file__), *PAIR_FILES, SYNONYM_FILE]
ANY_NUMBER = "9"
NOTHING = ""  # The written term that explains whatever no other does.
MAX_QUESTION_TERMS = 80
SAME_TERM = 0.15  # How much of a term's probability comes from the term itself, rather than its translations.
# What a term counts for in a sentence's heading, and in the sentence before.
IN_HEADING = 0.5
JUST_BEFORE = 0.3
BASE_LENGTH = 35  # Terms that every sentence is taken to have, so that a very short one has no advantage.
# A term that is in many of the passages says little, like one that is in many questions.
IN_DOCUMENTS = 0.01
FEW_PASSAGES = 20
SEARCHED_TERMS = 40


def tokens(normalised: str) -> list[str]:
    """Return a text's distinct terms, and one that stands for its having a number."""
    found = list(dict.fromkeys(terms(normalised)))
    return [*found, ANY_NUMBER] if re.search(r"\d", normalised) and ANY_NUMBER not in found else found


def training_pairs() -> Iterator[tuple[str, str]]:
    """Yield each spoken text with a written one that means the same."""
    for path in PAIR_FILES:
        for line in lines_of(path):
            sentence, *questions = map(normalise, line.split("\t"))
            yield from ((question, sentence) for question in questions)
    for line in lines_of(SYNONYM_FILE):
        yield from permutations(normalise(line).split(), 2)


class WordingModel:
    def __init__(self) -> None:
        self.ids: dict[str, int] = {}

        def numbered(found: list[str]) -> list[int]:
            return [self.ids.setdefault(term, len(self.ids)) for term in found]

        pairs = [
            (numbered(tokens(spoken)), numbered([*tokens(written), NOTHING]))
            for spoken, written in training_pairs()
        ]
        self.terms = np.array(list(self.ids), object)
        # A row for each spoken term: its probability, given each written term.
        self.translations = in_child_process("fit_translations", pairs, len(self.ids))
        counts = Counter(term for spoken, _written in pairs for term in spoken)
        self.total = counts.total()
        self.counts = np.array([counts[number] for number in range(len(self.ids))], np.float32)

    def sources_of(self, spoken: list[str]) -> tuple[list[str], np.ndarray]:
        """Return the written terms that these may stand for, and a row of probabilities for each of them."""
        columns = np.array([position for position, term in enumerate(spoken) if term in self.ids], int)
        rows = np.array([self.ids[spoken[position]] for position in columns], int)
        places, column_of = spans(self.translations.indptr, rows)
        used, row_of = np.unique(self.translations.indices[places], return_inverse=True)
        probabilities = np.zeros((len(used), len(spoken)), np.float32)
        probabilities[row_of, columns[column_of]] = self.translations.data[places]
        return self.terms[used].tolist(), probabilities

    def frequency(self, term: str) -> float:
        """Return how common a term is in questions of any kind."""
        return (1 + (self.counts[self.ids[term]] if term in self.ids else 0)) / self.total


wording_model = trained_once(WordingModel, WORDING_SOURCES)


class Wording:
    """One question, ready to be compared with many sentences."""

    def __init__(self, question: str, postings: Postings) -> None:
        model = wording_model()
        self.question = normalise(question)
        self.terms = tokens(self.question)[:MAX_QUESTION_TERMS]
        written, probabilities = model.sources_of(self.terms)
        self.row_of = {term: row for row, term in enumerate(dict.fromkeys(written + self.terms))}
        # A row for each written term: the probability that it gives to each of the question's.
        self.explains = np.zeros((len(self.row_of), len(self.terms)), np.float32)
        self.explains[: len(written)] = (1 - SAME_TERM) * probabilities
        self.explains[[self.row_of[term] for term in self.terms], np.arange(len(self.terms))] += SAME_TERM
        self.row_of.pop(NOTHING, None)
        in_documents = np.array([postings.frequency(term) for term in self.terms]) / (
            postings.size + FEW_PASSAGES
        )
        self.by_chance = (
            np.array([model.frequency(term) for term in self.terms]) + IN_DOCUMENTS * in_documents
        )
        pairs = [term in model.ids for term in self.terms if len(term) == 2]
        self.familiarity = sum(pairs) / (len(pairs) or 1)  # How like a clerk's question it is.

    def search_terms(self) -> dict[str, float]:
        """Return the written terms that say most about the question, with their weights."""
        weights = self._gains(self.explains / BASE_LENGTH).sum(axis=1)
        best = set(nearest(weights, SEARCHED_TERMS).tolist())
        return {term: float(weights[row]) for term, row in self.row_of.items() if row in best}

    def gains(self, heading: str, sentences: list[str]) -> np.ndarray:
        """Return how much likelier each sentence makes each of the question's terms, as a logarithm."""
        in_heading = dict.fromkeys(tokens(heading), IN_HEADING)
        gains = np.zeros((len(sentences), len(self.terms)))
        before: list[str] = []
        for number, sentence in enumerate(sentences):
            own = tokens(sentence)
            weights = dict.fromkeys(before, JUST_BEFORE) | in_heading | dict.fromkeys(own, 1.0)
            known = [term for term in weights if term in self.row_of]
            if known:
                summed = np.dot(
                    [weights[term] for term in known], self.explains[[self.row_of[term] for term in known]]
                )
                gains[number] = self._gains(summed / ((sum(weights.values()) + BASE_LENGTH) / 2))
            before = own
        return gains

    def _gains(self, probabilities: np.ndarray) -> np.ndarray:
        return np.log1p(probabilities / self.by_chance)
