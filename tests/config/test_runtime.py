import json
import socket
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from config.runtime.postgres import Cluster, free_port
from tests.server import Server, assert_one_line, eventually

pytestmark = pytest.mark.slow


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_up_stops_whole_and_comes_back_with_the_same_data_even_after_a_kill(servers, tmp_path):
    (tmp_path / "config.py").write_text("raise SystemExit('this is not our config')")
    server = servers.demo(tmp_path)
    with server:
        first = server.printed
        assert server.paste_curl()["action"] == "answer"
        key = server.json("merchant", "create", "tea")["keys"]["manage"]
        assert server.post("articles", {"title": "甜度", "content": "可选半糖"}, key).status_code == 201
        eventually(lambda: "ready" in (server.home / "logs" / "worker.log").read_text())
        eventually(lambda: "Starting" in (server.home / "logs" / "scheduler.log").read_text())
    assert server.process.returncode == 0
    assert not server.database_is_running and not is_listening(server.port)

    with server:
        server.process.kill()
    eventually(lambda: not is_listening(server.port))
    with server:
        assert server.printed == first
        assert server.post("answer", {"text": "甜度"}, key).json()["reply"] == "可选半糖"
    assert not server.database_is_running


def test_simultaneous_first_commands_share_one_database(tmp_path):
    server = Server(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda slug: server.json("merchant", "create", slug), "abcd"))
    assert len(server.run("reindex").stdout.splitlines()) == 4
    assert not server.database_is_running


def test_an_edit_reaches_every_web_process_and_they_share_the_rate_limit(servers, tmp_path):
    with servers.empty(tmp_path, SHOPKB_WEB_PROCESSES="2", SHOPKB_RATE_LIMIT="45") as server:
        keys = server.json("merchant", "create", "tea")["keys"]

        def load(drink):
            (tmp_path / "a.jsonl").write_text(
                json.dumps({"key": "k", "title": f"有{drink}吗", "content": drink})
            )
            server.json("import", "a.jsonl", "--merchant", "tea")

        def replies(text):
            return {server.post("answer", {"text": text}, keys["bot"]).json()["reply"] for _ in range(12)}

        load("可乐")
        assert replies("有可乐吗") == {"可乐"}
        load("雪碧")
        assert replies("有雪碧吗") == {"雪碧"} and "可乐" not in replies("有可乐吗")
        # Even if the minute turns midway, one of the two gets more than 45.
        assert 429 in {server.post("search", {"query": "a"}, keys["test"]).status_code for _ in range(91)}


def test_each_obstacle_gets_one_line_that_names_the_fix(servers, tmp_path):
    server = servers.empty(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert_one_line(server.run("up", "--port", busy.getsockname()[1]), "--port")
    (tmp_path / "file").touch()
    assert_one_line(server.run("up", SHOPKB_HOME=str(tmp_path / "file" / "data")), "SHOPKB_HOME")
    assert_one_line(
        server.run("up", DATABASE_URL=f"postgresql://a@127.0.0.1:{free_port()}/a"), "DATABASE_URL"
    )
    assert_one_line(server.run("up", DATABASE_URL="sqlite:///a.db"), "postgresql://")
    assert_one_line(server.run("up", SHOPKB_RATE_LIMIT="many"), "SHOPKB_RATE_LIMIT")
    assert_one_line(server.run("export", "--merchant", "nobody"), "merchant create")
    assert not server.database_is_running


def test_an_outside_server_with_a_superuser_or_a_plain_role(tmp_path):
    (tmp_path / "outside").mkdir()
    with Cluster(tmp_path / "outside").running() as urls:
        plain, superuser = (
            urls[name].removesuffix("shopkb") for name in ("DATABASE_URL", "SHOPKB_ADMIN_DATABASE_URL")
        )
        with psycopg.connect(superuser + "postgres", autocommit=True) as admin:
            admin.execute("CREATE DATABASE owned OWNER shopkb")
            admin.execute("CREATE DATABASE foreign_one")
            admin.execute("CREATE DATABASE plain_c TEMPLATE template0 LC_CTYPE 'C'")
        for url in (superuser + "shopkb", plain + "owned"):
            with Server(tmp_path, DATABASE_URL=url).without_demo() as server:
                key, other = (
                    server.json("merchant", "create", slug)["keys"]["manage"] for slug in ("tea", "other")
                )
                server.post("articles", {"title": "几点关门", "content": "十点关门"}, other)
                assert server.post("answer", {"text": "几点关门"}, other).json()["action"] == "answer"
                assert server.post("search", {"query": "几点关门"}, key).json()["results"] == []
                eventually(lambda: "ready" in (server.home / "logs" / "worker.log").read_text())
            (server.home / "logs" / "worker.log").unlink()
        assert_one_line(server.run("up", DATABASE_URL=superuser + "plain_c"), "LC_CTYPE")
        assert_one_line(server.run("up", DATABASE_URL=plain + "foreign_one"), "SHOPKB_ADMIN_DATABASE_URL")
        assert not (server.home / "postgres").exists()
