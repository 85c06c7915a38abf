"""Times one merchant's dashboard with 1,000 turns, and with 100,000 of its own among 1,000,000.

.venv/bin/python -m scripts.benchmarks.dashboard
"""

from io import StringIO

from django.core.management import call_command
from django.db import connection, connections
from django.test import Client
from django.test.utils import CaptureQueriesContext

from scripts.benchmarks import harness

DAYS = 30
# One turn a conversation, spread over the last thirty days, today included: the slowest case to count.
FILL = """
    WITH made AS (
        INSERT INTO support_conversation
            (merchant_id, shop_id, channel, is_test, reference, customer, business_date, started_at, ends_at,
             repeated, erased, verdict, judged_by, counted)
        SELECT merchant_id, id, 'api', false, '', '', %(today)s::date - n %% %(days)s, now(), now(), false, false, '', '', false
        FROM tenants_shop, generate_series(1, %(count)s) n WHERE merchant_id = %(merchant)s
        RETURNING id, merchant_id
    ), turns AS (
        INSERT INTO support_turn
            (merchant_id, conversation_id, public_id, at, text, question, response, action, outcome, cause, reason,
             subject, gap, facts, fact_versions, notices, retry_key, request_digest)
        SELECT merchant_id, id, gen_random_uuid(), now(), '几点关门', '几点关门', '{}', 'answer',
               CASE WHEN id %% 5 = 0 THEN 'fallback' ELSE 'answered' END, '', '', '', '', '{}', '{}', '[]', '', ''
        FROM made RETURNING id, merchant_id, outcome
    ), votes AS (
        INSERT INTO support_feedback (merchant_id, turn_id, useful, looked_into, reason, at)
        SELECT merchant_id, id, id %% 7 > 0, false, '', now() FROM turns WHERE id %% 4 = 0
    )
    INSERT INTO support_citation (merchant_id, turn_id, article_id, version)
    SELECT merchant_id, id, ids[1 + (id / 31) %% cardinality(ids)], 1
    FROM turns, (SELECT array_agg(id) ids FROM knowledge_article WHERE merchant_id = %(merchant)s) articles
    WHERE outcome = 'answered'
"""


def main() -> None:
    from knowledge.tenants.models import Membership  # noqa: PLC0415 (Django must be set up first)

    for number in range(10):
        call_command("merchant", "create", f"shop{number}", "--template=seafood", stdout=StringIO())
    owner, *others = Membership.objects.order_by("pk")
    browser = Client(SERVER_NAME="127.0.0.1")
    browser.force_login(owner.user, "django.contrib.auth.backends.ModelBackend")
    browser.get("/admin/")  # The first visit offers set-up.

    def insert_turns(member: Membership, count: int, days: int = DAYS) -> None:
        with connections["admin"].cursor() as cursor:
            cursor.execute("SET session_replication_role = replica")  # Skips the key checks, for speed.
            cursor.execute(
                FILL,
                {
                    "merchant": member.merchant_id,
                    "count": count,
                    "days": days,
                    "today": member.merchant.clock.today(),
                },
            )

    def load() -> None:
        assert browser.get(f"/admin/?days={DAYS}").status_code == 200

    def measure() -> list[float]:
        with connections["admin"].cursor() as cursor:
            cursor.execute("ANALYZE")
        print(f"The first load, which counts all {DAYS} days at once: {harness.milliseconds(load):.0f} ms")
        times = []
        for _ in range(9):
            insert_turns(owner, 1, days=1)  # A customer has just asked, so today is counted again.
            times.append(harness.milliseconds(load))
        with CaptureQueriesContext(connection) as queries:
            load()
        print(f"Queries: {len(queries)}")
        return times

    insert_turns(owner, 1000)
    small = measure()
    for member in (owner, *others):
        insert_turns(member, 100_000)
    harness.report("100,000 turns among 1,000,000 / 1,000", measure(), small, 5)


if __name__ == "__main__":
    with harness.scratch_home():
        main()
