"""The running server against its own README and its own schema."""

import json
import re
import subprocess

import pytest

from tests.server import ROOT, SHOPKB

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(servers, tmp_path_factory):
    """Its own, since the fuzzer changes the demo shop."""
    with servers.demo(tmp_path_factory.mktemp("contract"), SHOPKB_RATE_LIMIT="0") as running:
        yield running


def test_the_readmes_curl_examples_work_as_pasted(server):
    replies = []
    for example in re.findall(r"^curl (?:.*\\\n)*.*", (ROOT / "README.md").read_text(), re.MULTILINE):
        command = example.replace("http://127.0.0.1:8000", server.address).replace(
            "KEY", server.printed["Bot key"]
        )
        replies.append(
            json.loads(subprocess.run(command, shell=True, capture_output=True, check=True).stdout)
        )
    assert [reply["action"] for reply in replies] == ["answer", "handoff"] and "03:00" in replies[0]["reply"]


def test_schemathesis_finds_no_server_error_and_no_response_off_the_schema(server):
    key = server.run("shops", "key", "main", "--kind=manage", "--merchant=demo").stdout.strip()
    whole = server.shell("demo", "print(issue_key('manage', by=operator))").strip()
    for secret, examples in ((whole, 40), (key, 5)):
        command = [
            *(
                SHOPKB.with_name("schemathesis"),
                "run",
                f"{server.address}/api/schema",
                f"--header=Authorization: Bearer {secret}",
            ),
            "--checks=not_a_server_error,status_code_conformance,response_schema_conformance",
            *(
                "--phases=coverage,fuzzing" if secret == whole else "--phases=fuzzing",
                "--seed=1",
                f"--max-examples={examples}",
            ),
            *(
                "--request-timeout=20",
                "--generation-database=none",
                "--suppress-health-check=all",
                "--no-color",
            ),
        ]
        result = subprocess.run(command, cwd=server.folder, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout[-8000:]
