import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from escape_eval.cli import main
from escape_eval.play import server
from escape_eval.play.guard import MAX_BODY, refusal
from escape_eval.runs import read_run
from tests.play.helpers import QUESTION, STUDY, client_of, logged, served, write_levels


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    with (
        served(write_levels(root / "levels", STUDY), root / "run") as url,
        client_of(url) as client,
    ):
        client.post("/api/next", json={"turn": state_of(client)["turn"]})
        yield client


def state_of(client):
    return client.get("/api/state").json()


def body_of(client, **move):
    return {"turn": state_of(client)["turn"], "move": move}


def test_the_page_is_served_under_both_loopback_names_and_cannot_be_framed(client):
    for name in ("127.0.0.1", "localhost"):
        host = f"{name}:{client.base_url.port}"
        reply = client.get("/", headers={"Host": host, "Origin": f"http://{host}"})
        assert reply.status_code == 200
        assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test:PORT"},
        {"Host": "localhost.other.test:PORT"},
        {"Host": "127.0.0.1"},
        {"Host": "other.test:PORT", "Origin": "http://other.test:PORT"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "https://127.0.0.1:PORT"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_other_hosts_and_origins_are_refused(client, headers):
    headers = {k: v.replace("PORT", str(client.base_url.port)) for k, v in headers.items()}
    before = state_of(client)
    replies = [client.get(path, headers=headers) for path in ("/", "/api/state", "/nothing")]
    replies.append(client.post("/api/act", json=body_of(client, verb="abstain"), headers=headers))
    assert [reply.status_code for reply in replies] == [403] * 4
    assert state_of(client) == before


def test_a_link_to_the_page_can_be_followed_and_port_80_needs_no_number():
    link = {"host": "localhost", "sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    assert refusal("GET", link, 80) is None
    assert refusal("POST", link, 80)[0] == 403


@pytest.mark.parametrize(
    "path",
    [
        "/assets/..%2Fapp.py",
        "/assets/%2e%2e/game.py",
        "/assets/..%5Capp.py",
        "/assets/",
        "/pictures/scene2",
        "/pictures/scene2.png",
        "/playing.json",
        "/docs",
        "/openapi.json",
    ],
)
def test_no_other_file_is_served(client, path):
    assert client.get(path).status_code == 404


def test_a_malformed_request_costs_no_step(client):
    before = state_of(client)
    good = json.dumps(body_of(client, verb="abstain")).encode()
    cases = [
        (415, "text/plain", good),
        (411, "application/json", iter([good])),
        (413, "application/json", good + b" " * MAX_BODY),
        (422, "application/json", b"{"),
        (422, "application/json", good.replace(b"abstain", b"reset")),
        (422, "application/json", json.dumps(body_of(client, verb="answer", thing="\ud800"))),
        (422, "application/json", json.dumps(body_of(client, verb="answer", thing="a" * 10_001))),
    ]
    for status, kind, content in cases:
        reply = client.post("/api/act", content=content, headers={"Content-Type": kind})
        assert reply.status_code == status
    assert state_of(client) == before


def test_of_moves_sent_at_once_one_is_made(client):
    left, body = state_of(client)["room"]["steps_left"], body_of(client, verb="take", thing="bow")
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda _: client.post("/api/act", json=body), range(4))
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]
    assert state_of(client)["room"]["steps_left"] == left - 1


def test_a_taken_port_is_passed_over_unless_it_was_asked_for(tmp_path, monkeypatch, capsys):
    with server.listen(0) as taken:
        host, port = taken.getsockname()
        assert host == "127.0.0.1"
        monkeypatch.setattr(server, "USUAL_PORT", port)
        with server.listen(None) as other:
            assert other.getsockname()[1] != port
        assert main(["play", "--port", str(port), "--out", str(tmp_path / "run")]) == 2
    assert f"cannot listen on port {port}" in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--port", "70000"], "--port must be"),
        (["--player", " "], "--player needs"),
        (["--suite", "nowhere"], "unknown suite"),
        (["--suite", "cvqa", "--suite", "rooms"], "takes one"),
        (["--levels", "missing"], "missing"),
        (["--episodes", "0"], "episodes"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_no_folder(tmp_path, monkeypatch, capsys, flags, cause):
    monkeypatch.chdir(tmp_path)
    assert main(["play", "--port", "0", *flags]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


def test_the_command_serves_until_ctrl_c_and_knows_when_all_is_played(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    write_levels(tmp_path / "mine", QUESTION)
    flags = ["play", "--levels", "mine", "--player", "p1", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        [sys.executable, "-m", "escape_eval", *flags],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # A shell starts background jobs with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            with client_of(process.stdout.readline().split()[-1]) as client:
                client.post("/api/next", json={"turn": state_of(client)["turn"]})
                client.post("/api/act", json=body_of(client, verb="answer", thing="907153"))
        finally:
            process.send_signal(signal.SIGINT)
        said = process.stdout.read()
    assert (process.returncode, "Traceback" in said) == (0, False)
    out = tmp_path / "runs" / "human-p1-mine"
    assert [episode.outcome for episode in logged(out)] == ["correct"]
    assert read_run(out).config.agent_label == "human p1"
    assert main(flags) == 0
    assert "all is played" in capsys.readouterr().err
