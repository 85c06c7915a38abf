"""Isolation on real set-ups: behind a pooler, after a policy has changed, and with the compose file's role."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest
import yaml

from config.runtime.postgres import Cluster, free_port
from tests.fleet import succeeds
from tests.server import ROOT, Server, eventually

READ_ACROSS_RECONNECTIONS = """
import time
from django.db import connection
from knowledge.tenants.scope import merchant_scope

def observe():
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid(), count(*) FROM knowledge_article")
        print(*cursor.fetchone())

for _ in range(4):
    observe()
    with merchant_scope(Merchant.objects.get(slug="tea")):
        observe()
    time.sleep(1.2)
"""


@pytest.fixture
def cluster(tmp_path):
    (tmp_path / "outside").mkdir()
    server = Cluster(tmp_path / "outside")
    with server.running() as urls:
        server.urls = urls
        server.superuser_url = urls["SHOPKB_ADMIN_DATABASE_URL"]
        yield server


@contextmanager
def pgbouncer(folder, database_url):
    """Yield the same URL through a pooler in transaction mode, which replaces its connections every second."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "install PgBouncer"
    url, port = urlsplit(database_url), free_port()
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\nshopkb = host=127.0.0.1 port={url.port} user={url.username} password={url.password}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\nserver_lifetime = 1\nserver_round_robin = 1\n"
    )
    account = ["--user=nobody"] if os.geteuid() == 0 else []
    pooled = database_url.replace(f":{url.port}/", f":{port}/")
    with subprocess.Popen([program, "--quiet", *account, folder / "pgbouncer.ini"]) as process:
        try:
            eventually(lambda: succeeds(lambda: psycopg.connect(pooled), psycopg.OperationalError)).close()
            yield pooled
        finally:
            process.kill()


@pytest.mark.slow
def test_a_superuser_behind_pgbouncer_is_held_to_one_merchant(cluster, tmp_path):
    with (
        pgbouncer(tmp_path, cluster.superuser_url) as url,
        Server(tmp_path, DATABASE_URL=url).without_demo() as server,
    ):
        key, other = (server.json("merchant", "create", slug)["keys"]["manage"] for slug in ("tea", "other"))
        server.post("articles", {"title": "几点关门", "content": "十点关门"}, other)
        assert server.post("answer", {"text": "几点关门"}, other).json()["action"] == "answer"

        result = server.run("shell", "-v0", "-c", READ_ACROSS_RECONNECTIONS)
        backends, counts = zip(*map(str.split, result.stdout.splitlines()), strict=True)
        assert set(counts) == {"0"} and len(set(backends)) > 2

        # The queue in PostgreSQL works through the pooler too.
        with server.client(key) as api:
            assert api.get("articles").json()["results"] == []
            job = api.post("documents", files={"file": ("a.txt", "钥匙在抽屉里。".encode())}).json()["job_id"]
            eventually(lambda: api.get(f"jobs/{job}").json()["state"] == "done", 60)
        assert server.run("doctor").returncode == 0
    assert "Traceback" not in "".join(log.read_text() for log in (server.home / "logs").iterdir())


@pytest.mark.slow
def test_doctor_names_a_changed_policy_and_migrate_replaces_it(cluster, tmp_path):
    server = Server(tmp_path, **cluster.urls)
    server.json("merchant", "create", "tea", "--template", "milk-tea")
    with psycopg.connect(cluster.superuser_url, autocommit=True) as admin:
        admin.execute("ALTER POLICY knowledge_article_own_rows ON knowledge_article USING (true)")
        admin.execute("CREATE POLICY extra ON knowledge_category USING (true)")
        admin.execute("ALTER TABLE knowledge_fact NO FORCE ROW LEVEL SECURITY")

    def visible_rows():
        with psycopg.connect(cluster.urls["DATABASE_URL"]) as plain:
            return [
                len(plain.execute(f"TABLE knowledge_{name}").fetchall()) for name in ("article", "category")
            ]

    def complaint():
        result = server.run(
            "shell", "-v0", "-c", "from config.runtime import checkup; checkup._row_security()"
        )
        return result.stderr

    assert all(visible_rows())
    assert "knowledge_article, knowledge_category, knowledge_fact; run: shopkb migrate" in complaint()
    assert server.run("migrate").returncode == 0
    assert (visible_rows(), complaint()) == ([0, 0], "")


@pytest.mark.slow
def test_the_compose_files_role_takes_over_a_database_that_a_superuser_made(cluster, tmp_path):
    with psycopg.connect(cluster.superuser_url, autocommit=True) as admin:
        admin.execute("DROP ROLE shopkb")
    with Server(tmp_path, DATABASE_URL=cluster.superuser_url).without_demo() as before:
        eventually(lambda: "ready" in (before.home / "logs" / "worker.log").read_text())
    psql = [cluster.programs / "psql", cluster.superuser_url, "--file", ROOT / "deploy" / "plain-role.sql"]
    for _ in range(2):
        subprocess.run(psql, env={"APP_DATABASE_PASSWORD": cluster.state["shopkb"]}, check=True)
    assert Server(tmp_path, **cluster.urls).run("migrate").returncode == 0

    after = Server(tmp_path, DATABASE_URL=cluster.urls["DATABASE_URL"], SHOPKB_SECRET_KEY="s3cret-" * 10)
    worker = subprocess.Popen([after.program, "serve", "worker"], env=after.environment)
    try:
        eventually(lambda: after.run("doctor").returncode == 0, 60)
    finally:
        worker.terminate()
        worker.wait()


def test_the_compose_file_gives_the_superuser_to_migrations_alone():
    compose = yaml.safe_load((ROOT / "deploy" / "compose.yaml").read_text())
    for name in ("web", "worker", "scheduler"):
        service = compose["services"][name]
        assert service["env_file"] == ".env"
        assert service["environment"]["DATABASE_URL"].startswith("postgresql://shopkb:")
        assert not any("POSTGRES_PASSWORD" in value for value in service["environment"].values())
    assert (
        compose["services"]["migrate"]["volumes"] == ["backups:/backups"] and "backups" in compose["volumes"]
    )
