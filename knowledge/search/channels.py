"""The two channels that PostgreSQL scores, over the ranker's best few: pg_trgm and ILIKE."""

from collections.abc import Sequence

from django.db import connection

from knowledge.search.articles.rows import TRIGRAM_CHARACTERS, Entry, segment
from knowledge.search.question import Question
from knowledge.text.normalise import alphanumeric

# The phrasings travel with the query, so that unsaved ones are scored alike. Essences hold only letters
# and digits, so neither side can carry an ILIKE wildcard.
SCORE = """
    SELECT candidate, max(similarity(segmented, %(segmented)s)), max(
        CASE WHEN essence ILIKE '%%' || %(essence)s || '%%' OR %(essence)s ILIKE '%%' || essence || '%%'
        THEN least(length(essence), length(%(essence)s))::real / greatest(length(essence), length(%(essence)s), 1)
        ELSE 0 END)
    FROM unnest(
        string_to_array(%(candidates)s, '|')::int[],
        string_to_array(%(all_segmented)s, '|'),
        string_to_array(%(essences)s, '|')
    ) AS phrasing (candidate, segmented, essence)
    GROUP BY candidate ORDER BY candidate
"""


def trigram_and_ilike(question: Question, candidates: Sequence[Entry]) -> tuple[list[float], list[float]]:
    """Return each candidate's trigram score, and each one's ILIKE score.

    ILIKE looks both ways, and scores by how much of the longer text the shorter one covers.
    """
    analyses = [entry.analysis for entry in candidates]
    with connection.cursor() as cursor:
        cursor.execute(
            SCORE,
            {
                "segmented": segment(question.essence),
                "essence": alphanumeric(question.essence),
                "candidates": "|".join(str(i) for i, analysis in enumerate(analyses) for _ in analysis.texts),
                "all_segmented": "|".join(text for analysis in analyses for text in analysis.segmented),
                "essences": "|".join(
                    text[:TRIGRAM_CHARACTERS] for analysis in analyses for text in analysis.essences
                ),
            },
        )
        rows = cursor.fetchall()
    trigram_scores = [trigram or 0 for _candidate, trigram, _ilike in rows]
    ilike_scores = [ilike or 0 for _candidate, _trigram, ilike in rows]
    return trigram_scores, ilike_scores


def trigram_similarities(question: str, texts: Sequence[str]) -> list[float]:
    """Return how well the question matches some part of each text, such as a sentence of a document."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT word_similarity(%s, text) FROM unnest(%s::text[]) WITH ORDINALITY AS t (text, n) ORDER BY n",
            [segment(question), [segment(text) for text in texts]],
        )
        return [score for (score,) in cursor.fetchall()]
