"""Background jobs: whose rights they run with, and how they end."""

import pytest
from django.utils import timezone

from knowledge.documents import actions
from knowledge.import_export import uploads
from knowledge.jobs import runner
from knowledge.models import Article, Document, Import, Job
from knowledge.tenants.actions import revoke_key
from knowledge.tenants.actors import Actor
from knowledge.tenants.models import ApiKey, Membership


class WorkerDied(BaseException):
    """Nothing catches it, as nothing catches a kill."""


def queue_upload(shop, actor):
    with shop.inside():
        return actions.upload("a.txt", "钥匙在抽屉里。".encode(), by=actor)


@pytest.mark.parametrize("fate", ["kept", "removed", "demoted", "deactivated"])
def test_a_job_runs_with_the_rights_that_its_author_has_by_then(shop, fate):
    job = queue_upload(shop, shop.actor("editor"))
    member = shop.member("editor")
    with shop.inside():
        if fate == "removed":
            member.delete()
        elif fate == "demoted":
            Membership.objects.filter(pk=member.pk).update(role="viewer")
        elif fate == "deactivated":
            member.user.is_active = False
            member.user.save()
    shop.work()
    job = shop.fresh(job)
    assert (job.state, len(shop.rows(Document))) == (("done", 1) if fate == "kept" else ("failed", 0))
    assert (member.user.username in job.error) == (fate != "kept")


def test_a_revoked_keys_job_does_not_run(shop):
    key = ApiKey.find(shop.keys["manage"])
    job = queue_upload(shop, Actor.key(key))
    with shop.inside():
        revoke_key(key, by=shop.actor())
    shop.work()
    assert (shop.fresh(job).state, shop.rows(Document)) == ("failed", [])


def test_a_removed_members_import_does_not_run(shop, monkeypatch):
    editor = shop.actor("editor")
    with shop.inside():
        upload = uploads.upload("a.csv", "问题,答案\n几点关门,十点".encode(), by=editor)
        monkeypatch.setattr(uploads, "AT_ONCE_BYTES", 0)
        uploads.confirm(upload, by=editor)
        shop.member("editor").delete()
    shop.work()
    assert shop.rows(Article) == [] and "没有权限" in shop.rows(Import)[0].preview["stopped"]


def test_a_job_that_kills_its_worker_is_soon_tried_again_and_then_given_up(shop, monkeypatch):
    calls = []

    def die(*arguments):
        calls.append(arguments)
        raise WorkerDied

    monkeypatch.setattr(actions, "read_upload", die)
    job = queue_upload(shop, shop.actor())
    for _ in range(runner.MAX_ATTEMPTS):
        with pytest.raises(WorkerDied):
            shop.work()
        shop.work()  # Its lease has not run out, so nobody else takes it.
        assert 0 < (shop.fresh(job).due_at - timezone.now()).total_seconds() <= 15
        with shop.inside():
            Job.objects.update(due_at=timezone.now())
    shop.work()
    assert (len(calls), shop.fresh(job).state) == (3, "failed") and "中断了 3 次" in shop.fresh(job).error


def test_a_waiting_job_is_cancelled_from_its_page(shop):
    job = queue_upload(shop, shop.actor())
    button = f"/admin/jobs/{job.pk}/cancel/"
    assert button in shop.browser().get("/admin/documents/").text
    shop.browser().post(button)
    shop.work()
    assert (shop.call("GET", f"jobs/{job.pk}").json()["state"], shop.rows(Document)) == ("cancelled", [])


def test_a_running_job_stops_at_its_next_step(shop, monkeypatch):
    job, read_upload = queue_upload(shop, shop.actor()), actions.read_upload

    def cancelled_meanwhile(*arguments):
        assert shop.call("POST", f"jobs/{job.pk}/cancel").status_code == 200
        return read_upload(*arguments)

    monkeypatch.setattr(actions, "read_upload", cancelled_meanwhile)
    shop.work()
    assert (shop.fresh(job).state, shop.rows(Document)) == ("cancelled", [])


def test_a_job_that_has_ended_cannot_be_cancelled(shop):
    job = queue_upload(shop, shop.actor())
    shop.work()
    assert shop.call("POST", f"jobs/{job.pk}/cancel").status_code == 409
