import json
import zipfile

import psycopg
import pytest

from config.runtime.postgres import Cluster
from tests.server import Server, assert_one_line, eventually

pytestmark = pytest.mark.slow

TABLES = """
    SELECT relname FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace
    AND relname ~ '^(tenants|knowledge|drafts|support|analytics)_' AND relname !~ 'ratewindow|tally|alertchannel'
"""


def contents(url):
    with psycopg.connect(url) as database:
        tables = [table for (table,) in database.execute(TABLES)]
        return {
            table: database.execute(f"SELECT t::text FROM {table} t ORDER BY 1").fetchall()
            for table in tables
        }


def embedded_contents(server):
    with Cluster(server.home).running() as urls:
        return contents(urls["SHOPKB_ADMIN_DATABASE_URL"])


def new_server(tmp_path, name, make=Server, **variables):
    (tmp_path / name).mkdir()
    return make(tmp_path / name, SHOPKB_ALERT_ALLOWED_NETWORKS="127.0.0.1", **variables)


def test_a_backup_taken_while_serving_comes_back_whole_elsewhere(servers, tmp_path, outside):
    backup = tmp_path / "备份.zip"
    # The vectors' tables exist here, and not where it is restored.
    with new_server(
        tmp_path,
        "old",
        servers.demo,
        SHOPKB_EMBEDDING_MODEL="m",
        SHOPKB_EMBEDDING_URL=outside.url,
        SHOPKB_EMBEDDING_EXAMPLES="1000",
    ) as old:
        key = old.json("merchant", "create", "tea")["keys"]["manage"]
        old.add_webhook("tea", outside.url)
        waiting = old.post("articles", {"title": "退款", "content": "可以退款\t\\N\n。"}, key).json()[
            "change_id"
        ]
        with old.client(key) as api:
            job = api.post("documents", files={"file": ("a.txt", "钥匙在抽屉里。".encode())}).json()["job_id"]
            eventually(lambda: api.get(f"jobs/{job}").json()["state"] == "done", 90)
        assert old.run("backup", backup).returncode == 0 and backup.stat().st_mode & 0o077 == 0

    new, damaged = new_server(tmp_path, "new"), tmp_path / "damaged.zip"
    data = backup.read_bytes()
    for broken in (data[: len(data) // 2], data[:5000] + bytes(200) + data[5200:], b""):
        damaged.write_bytes(broken)
        assert_one_line(new.run("restore", damaged), "damaged")
    assert new.run("restore", backup).returncode == 0
    restored = embedded_contents(new)
    with zipfile.ZipFile(backup) as archive:
        assert {table: len(rows) for table, rows in restored.items()} == {
            table: archive.read(f"tables/{table}").count(b"\n") for table in restored
        }
    assert restored["support_turn"] == embedded_contents(old)["support_turn"] != []
    assert_one_line(new.run("restore", backup), "--overwrite")
    with new.without_demo(), new.client(key) as api:
        assert api.get(f"changes/{waiting}").json()["state"] == "pending"
        assert "抽屉" in api.post("ask", json={"query": "钥匙在哪"}).json()["answer"]
        assert api.post("articles", json={"title": "新", "content": "的"}).status_code == 201
        api.post("answer", json={"text": "吃完拉肚子"})
        eventually(lambda: outside.requests, 60)
        assert new.run("doctor").returncode == 0

    # An outside server whose login owns the tables and is no superuser, with another secret key.
    (tmp_path / "outside").mkdir()
    with Cluster(tmp_path / "outside").running() as urls:
        with psycopg.connect(urls["SHOPKB_ADMIN_DATABASE_URL"], autocommit=True) as admin:
            admin.execute("CREATE DATABASE owned OWNER shopkb")
        url, superuser = (address.removesuffix("shopkb") + "owned" for address in urls.values())
        third = new_server(tmp_path, "third", DATABASE_URL=url, SHOPKB_SECRET_KEY="another key")
        assert third.run("restore", backup).returncode == 0
        assert third.run("backup", again := tmp_path / "again.zip").returncode == 0
        third.run("merchant", "delete", "demo", "--yes")
        assert third.run("restore", again, "--overwrite").returncode == 0
        assert contents(superuser) == restored
        assert third.shell("tea", "print(AlertChannel.objects.get().url)").strip() == outside.url


def test_an_older_database_is_backed_up_before_it_is_upgraded_and_that_backup_opens(servers, tmp_path):
    old = new_server(tmp_path, "old", servers.empty)
    old.json("merchant", "create", "tea", "--template=milk-tea")
    assert old.run("migrate", "tenants", "0003").returncode == 0
    with old.without_demo():
        [backup] = old.home.glob("before-upgrade-*.zip")
    assert ["tenants", "0004_tallies"] not in json.loads(zipfile.ZipFile(backup).read("manifest.json"))[
        "migrations"
    ]
    new = new_server(tmp_path, "new")
    assert new.run("restore", backup).returncode == 0
    assert new.run("export", "--merchant=tea").stdout == old.run("export", "--merchant=tea").stdout != ""
