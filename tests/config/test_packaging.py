import shutil
import subprocess
import sys

import httpx
import pytest

from tests.server import ROOT, Server

pytestmark = pytest.mark.slow


def run(*command, folder):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def commit_working_tree(copy):
    """Make a repository of the files as they are now, committed or not."""
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", folder=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run("git", "init", folder=copy)
    run("git", "add", ".", folder=copy)
    run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "test", folder=copy)


def installed_files(venv):
    [record] = venv.glob("lib/*/site-packages/shopkb-*/RECORD")
    return {line for line in record.read_text().splitlines() if "dist-info" not in line}


def test_a_wheel_and_a_git_address_install_the_same_copy_and_it_runs_from_another_folder(tmp_path):
    source, venv = tmp_path / "source", tmp_path / "venv"
    commit_working_tree(source)
    run(sys.executable, "-m", "venv", "--without-pip", venv, folder=tmp_path)
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin" / "python", "install", "--no-compile"]
    run(*pip, "-c", ROOT / "constraints.txt", f"git+{source.as_uri()}", folder=tmp_path)
    from_git = installed_files(venv)

    run(sys.executable, "-m", "build", "--wheel", "--outdir", ".", source, folder=tmp_path)
    run(*pip, "--force-reinstall", "--no-deps", *tmp_path.glob("*.whl"), folder=tmp_path)
    assert installed_files(venv) == from_git

    with Server(tmp_path, program=venv / "bin" / "shopkb") as server:
        assert server.paste_curl()["action"] == "answer"
        with httpx.Client(base_url=server.address, trust_env=False) as client:
            assert "忘了密码" in client.get("/admin/login/").text
            assert client.get("/static/shopkb/admin.css").is_success
