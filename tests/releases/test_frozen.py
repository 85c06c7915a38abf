"""A frozen release holds what the upgrade tests need, so that none of them passes for want of rows."""

import gzip
import json

from tests.releases import frozen


def test_the_first_release_is_found():
    assert "e473dd1" in [release.name for release in frozen.ALL]


def test_it_holds_a_business_in_use(release):
    tables = [
        *("knowledge_fact", "knowledge_override", "knowledge_notice", "knowledge_historicalarticle"),
        *("knowledge_passage", "knowledge_link", "drafts_draft", "support_feedback", "support_ticket"),
    ]
    assert [table for table in tables if not release.rows(table)] == []
    assert b"CREATE POLICY" in gzip.decompress(release.dump.read_bytes())


def test_a_change_of_each_kind_waits(release):
    waiting = release.rows("knowledge_change", state="pending")
    risky = [change for change in waiting if change["risks"] != "[]"]
    assert {change["kind"] for change in risky} >= {"article", "fact", "notice", "override"}
    assert len(risky) < len(waiting)
    noted = {str(change["change_set"]) for change in release.notes["chain"]["waiting"]}
    assert {change["change_set_id"] for change in waiting} == noted


def test_work_of_each_kind_is_queued(release):
    jobs = release.rows("knowledge_job", state="waiting")
    assert {job["kind"] for job in jobs} == release.surface["jobs"].offers
    assert {row["stage"] for row in release.rows("knowledge_import")} >= {"saving", "checking"}
    assert release.rows("support_delivery", attempts="0")
    tasks = {json.loads(message["headers"])["task"] for message in release.rows("pgmq.q_celery")}
    assert tasks >= {"knowledge.tasks.run_job", "knowledge.tasks.run_import", "support.tasks.deliver"}
