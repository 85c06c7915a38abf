import asyncio
import json

import httpx2
import pytest
from django.test import Client as Browser
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.business import rpc
from tests.server import eventually


def test_a_bot_key_has_search_alone(shop):
    shop.documents({"a.md": "保险柜密码在抽屉里。"})
    assert [
        tool["name"] for tool in shop.call("POST", "/mcp", rpc("tools/list"), "bot").json()["result"]["tools"]
    ] == ["search"]
    for name in ("ask", "read_article", "create_draft", "propose_changes"):
        refused = shop.call(
            "POST", "/mcp", rpc("tools/call", name=name, arguments={"query": "保险柜密码"}), "bot"
        )
        assert refused.json()["result"]["isError"] and "does not allow" in refused.text


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"{", -32700),
        ({"id": 1, "method": "ping"}, -32600),
        (rpc("ping") | {"id": "\ud800"}, -32600),
        (rpc("resources/list"), -32601),
        (rpc("tools/call", name=["x"]), -32602),
    ],
    ids=range(5),
)
def test_bad_messages_get_json_rpc_errors(shop, body, code):
    assert shop.call("POST", "/mcp", body).json()["error"]["code"] == code


def test_the_transport(shop):
    assert (
        shop.call("POST", "/mcp", {"jsonrpc": "2.0", "method": "notifications/initialized"}).status_code
        == 202
    )
    assert shop.call("GET", "/mcp").status_code == 405
    for wanted, agreed in (("2025-03-26", "2025-03-26"), ("1999-01-01", "2025-11-25")):
        assert (
            shop.call("POST", "/mcp", rpc("initialize", protocolVersion=wanted)).json()["result"][
                "protocolVersion"
            ]
            == agreed
        )
    for origin, status in (("http://testserver", 200), ("http://other.invalid", 403)):
        headers = {"Authorization": f"Bearer {shop.keys['bot']}", "Origin": origin}
        assert Browser().post("/mcp", rpc("ping"), "application/json", headers=headers).status_code == status


@pytest.mark.slow
def test_the_official_client_uses_every_tool_on_a_running_server(demo_server):
    async def session(server, key):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, trust_env=False) as http,
            Client(streamable_http_client(f"{server.address}/mcp", http_client=http)) as client,
        ):

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                assert not result.is_error and json.loads(result.content[0].text) == result.structured_content
                return result.structured_content

            assert len((await client.list_tools()).tools) == 5
            assert (await call("search", query="可乐多少钱"))["answerable"]
            assert "仓库" in (await call("ask", query="可乐放在哪", folder="上传的文件"))["answer"]
            assert (await call("create_draft", title="可乐多少钱", content="可乐4元。"))["advice"][
                "target"
            ] == "cola"
            assert (await call("propose_changes", request="可乐从3元改成4元"))["change_set"][
                "state"
            ] == "pending"
            assert (await call("read_article", key="cola"))["content"] == "可乐3元。"
            assert (await client.call_tool("ask", {})).is_error

    server = demo_server
    key = server.json("merchant", "create", "agent")["keys"]["manage"]
    server.post("articles", {"key": "cola", "title": "可乐多少钱", "content": "可乐3元。"}, key)
    with server.client(key) as api:
        job = api.post("documents", files={"file": ("库存.txt", "可乐放在仓库。".encode())}).json()["job_id"]
        eventually(lambda: api.get(f"jobs/{job}").json()["state"] == "done")
    asyncio.run(session(server, key))
