"""What the live view refuses, and that no client harms a run."""

import signal
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from watched import ENDLESS, PATIENCE_SECONDS, RUNS, until, watching

HYDRO = (*RUNS["hydro"], *ENDLESS, "--view")


@pytest.fixture
def run(whorl):
    with watching(whorl, *HYDRO) as watched:
        yield watched


def connect(run):
    return socket.create_connection(("127.0.0.1", run.port), timeout=PATIENCE_SECONDS)


def request_line(run, name):
    return f"GET {run.root}{name} HTTP/1.1\r\nHost: localhost\r\n".encode()


def test_every_request_needs_the_secret(run):
    near_miss = run.root[:-2] + ("0" if run.root[-2] != "0" else "1") + "/"
    for root in ["/", near_miss, run.root[:-2] + "/", "/x" + run.root]:
        for method, name in [("GET", ""), ("GET", "main.js"), ("GET", "frame"), ("POST", "quit")]:
            assert run.request(method, root + name)[0] == 403
    assert run.request("GET", run.root)[0] == 200


def test_each_run_has_its_own_secret(whorl, run):
    with watching(whorl, *HYDRO, "--out", "other") as other:
        assert len(other.root) == 34
        assert other.request("GET", run.root)[0] == 403


def test_checks_host_and_origin(run):
    for status, headers in [
        (403, {"Host": "example.invalid"}),
        (403, {"Host": f"localhost.example.invalid:{run.port}"}),
        (403, {"Origin": "http://example.invalid"}),
        (403, {"Origin": "null"}),
        (403, {"Origin": "http://127.0.0.1:1"}),
        (200, {"Host": "localhost:1234", "Origin": "http://localhost:1234"}),  # a tunnel
        (200, {"Host": "[::1]:1234"}),
    ]:
        assert run.request("POST", run.root + "pause", headers=headers)[0] == status, headers


def test_listens_on_loopback_only(run):
    rows = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{run.port:04X}")]
    assert listening == [f"0100007F:{run.port:04X}"]


def test_serves_no_files_and_obeys_no_link(whorl, run):
    assert (whorl.folder / "clover.out").exists()
    for name in ["clover.out", "../clover.out", "%2e%2e/clover.out", "quit", "snapshot"]:
        assert run.request("GET", run.root + name)[0] == 404


def test_refuses_a_query_that_cannot_be_right(run):
    for query in ["field=4", "field=x", "width=0", "height=99999", "left=nan", "left=1&right=0"]:
        status, body = run.request("GET", f"{run.root}frame?{query}")
        assert (status, b"must be a number" in body) == (400, True), query


def test_bounds_the_size_of_requests(run):
    for rest in [
        b"Content-Length: 1000000000\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\n",
        b"Filler: " + 40_000 * b"x" + b"\r\n\r\n",
        b"".join(b"Filler-%d: x\r\n" % n for n in range(3000)) + b"\r\n",
    ]:
        reply = b""
        with connect(run) as link, suppress(ConnectionError):
            link.sendall(request_line(run, "scene") + rest)
            reply = link.recv(12)
        assert reply in (b"", b"HTTP/1.1 413", b"HTTP/1.1 431")
    assert run.scene()["kind"] == "grid"


def test_bounds_the_number_of_connections(run):
    def is_served(link):
        with suppress(ConnectionError):
            link.sendall(request_line(run, "style.css") + b"\r\n")
            return link.recv(12) == b"HTTP/1.1 200"
        return False

    with ExitStack() as links:
        served = [is_served(links.enter_context(connect(run))) for _ in range(70)]
    assert served[0]
    assert not all(served)
    with ExitStack() as links:
        until(lambda: is_served(links.enter_context(connect(run))))


def test_bounds_the_number_of_waiting_requests(run):
    run.command("resume")
    with ThreadPoolExecutor(30) as pool:

        def crowd():
            replies = pool.map(lambda _: run.request("GET", run.root + "frame"), range(60))
            statuses = {status for status, _ in replies}
            assert statuses <= {200, 429}
            return 429 in statuses

        until(crowd)
    run.command("quit")
    assert run.result()["status"] == "quit"


def test_stalled_clients_hold_up_neither_the_run_nor_its_end(whorl):
    large = ("x_cells=1000", "y_cells=1000")
    with (
        watching(whorl, *RUNS["hydro"][:2], *large, *ENDLESS, "--view") as run,
        connect(run) as mute,
        connect(run) as deaf,
        connect(run) as gone,
    ):
        mute.sendall(request_line(run, "frame"))
        deaf.sendall(4 * (request_line(run, "frame") + b"\r\n"))
        gone.sendall(request_line(run, "frame") + b"\r\n")
        gone.close()
        first = run.command("resume")["step"]
        until(lambda: run.command("resume")["step"] > first + 2)
        run.command("quit")
        assert run.result()["status"] == "quit"


def test_a_signal_stops_a_paused_run(run):
    run.process.send_signal(signal.SIGTERM)
    assert run.result(status=128 + signal.SIGTERM)["status"] == "stopped"


def test_a_busy_port_is_bad_usage(whorl, run):
    done = whorl(*HYDRO, "--port", run.port, "--out", "other", status=2)
    assert f"--port {run.port}: this port is in use" in done.stderr
    assert not (whorl.folder / "other").exists()


def test_takes_the_port_of_a_run_that_has_just_ended(whorl, run):
    run.command("quit")
    run.result()
    with watching(whorl, *HYDRO, "--port", run.port) as again:
        assert again.port == run.port


def test_refuses_a_port_that_cannot_be_right(whorl):
    assert "from 1 to 65535" in whorl(*HYDRO, "--port", 65536, status=2).stderr
    assert "add --view" in whorl(*RUNS["hydro"], "--port", 8000, status=2).stderr


def test_opens_a_browser_without_showing_it_the_secret_in_its_arguments(whorl):
    opener = whorl.folder / "xdg-open"
    opener.write_text('#!/bin/sh\necho "$@" > arguments\n')
    opener.chmod(0o755)
    arguments = whorl.folder / "arguments"
    environment = {"PATH": str(whorl.folder), "DISPLAY": ":99", "TMPDIR": str(whorl.folder)}
    with watching(whorl, *HYDRO, environment=environment) as run:
        file = Path(until(lambda: arguments.exists() and arguments.read_text().strip()))
        assert run.root.strip("/") not in str(file)
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        assert run.address in file.read_text()
        run.command("quit")
        run.result()
    assert not file.exists()
