"""Options, the reading of the input, and what is printed."""

import json
import re

import pytest
from shock import DECK, RUN, contents


def test_version_and_help(whorl):
    assert re.fullmatch(r"whorl \d+\.\d+\.\d+\n", whorl("--version").stdout)
    assert "devices" in whorl("--help").stdout
    assert "--save FILE" in whorl("run", "--help").stdout
    assert "SUBCOMMAND" in whorl(status=2).stderr


def test_each_usable_cpu_of_the_list_runs(whorl):
    devices = whorl.json("devices")["devices"]
    table = whorl("devices").stdout.splitlines()
    assert [line.split()[0] for line in table] == [device["name"] for device in devices]
    cpus = [d["name"] for d in devices if d["usable"] and d["name"].startswith("cpu")]
    assert "cpu:baseline" in cpus
    for name in cpus:
        assert whorl.json("run", DECK, "--device", name)["device"].startswith("cpu")


def test_a_run_ends_with_its_device_and_speed(whorl):
    done = whorl(*RUN)
    assert re.match(r"cpu.*: [\d.]+ ns per cell-step", done.stdout.splitlines()[-1])
    assert done.stderr == ""


def test_json_is_one_object_with_the_common_keys(whorl):
    result = whorl.json(*RUN)
    assert (result["status"], result["steps"]) == ("ok", 10)
    assert "error" not in result
    seconds = result["seconds"]
    assert 0 < seconds["loop"] <= seconds["total"] - seconds["setup"]
    assert result["speed"]["nanoseconds"] == pytest.approx(1e9 * seconds["loop"] / (96 * 10))


def test_options_and_overrides_mix_in_any_order(whorl, tmp_path):
    result = whorl.json("run", "--save", "a.h5", DECK, "x_cells=6", "--save", "b.h5", "end_step=3")
    assert result["steps"] == 3
    assert {"a.h5", "b.h5"} <= contents(tmp_path)


@pytest.mark.parametrize(("text", "steps"), [("0", 0), ("012", 12)])
def test_steps_replace_the_end_of_the_input(whorl, text, steps):
    assert whorl.json(*RUN, "--steps", text)["steps"] == steps


def test_a_warning_goes_to_stderr(whorl):
    deck = DECK.read_text().replace("*endclover", "end_stop=3\n*endclover")
    done = whorl("run", "/dev/stdin", "--json", input=deck)
    assert done.stderr.startswith("warning: ")
    assert json.loads(done.stdout)["status"] == "ok"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--stpes 3", "did you mean --steps"),
        ("--steps", "--steps"),
        ("--steps -1", "whole number from 0"),
        ("--steps 2.5", "whole number"),
        ("--steps 99999999999999999999", "whole number"),
        ("--threads 0", "whole number from 1"),
        ("--precision half", "double or single"),
        ("--precision single", "double precision only"),
        ("--device gpu", "cuda"),
        ("--as hidro", "did you mean hydro"),
        ("second.in", "KEY=VALUE"),
        ("=3", "KEY=VALUE"),
        ("x_cells=many", "x_cells"),
        ("--save a.vtk", ".h5 for the state or .png"),
        ("--save a*.h5", "--every N"),
        ("--save a.h5 --every 2", "with *"),
        ("--save a*.h5 --every 0", "whole number from 1"),
        ("--save */a.h5 --every 2", "* may stand once"),
        ("--save a**.h5 --every 2", "* may stand once"),
        ("--save a.png --field densty", "did you mean density"),
        ("--save a.h5 --field density", "NAME.png"),
        ("--initial absent.h5", "absent.h5: cannot read density: No such file"),
    ],
)
def test_bad_usage_names_its_cause_and_writes_nothing(whorl, tmp_path, arguments, cause):
    done = whorl("run", DECK, "--json", "--out", "out", *arguments.split(), status=2)
    assert cause in done.stderr
    assert json.loads(done.stdout) == {"status": "bad_input", "error": done.stderr.strip()}
    assert contents(tmp_path) == set()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (DECK.read_text().encode("utf-16"), "UTF-16"),
        (b"\xfe\xff" + DECK.read_text().encode("utf-16-be"), "UTF-16"),
        (b"\x89HDF\r\n\x1a\n\0\0", "binary"),
        (b"\n" * (16 * 2**20 + 1), "16 MiB"),
        (b"Dear reader,\n", "does not look like a CloverLeaf deck"),
    ],
    ids=["empty", "blank", "utf-16-le", "utf-16-be", "binary", "large", "foreign"],
)
def test_a_file_that_is_no_input_is_refused(whorl, tmp_path, content, cause):
    (tmp_path / "input").write_bytes(content)
    assert re.match(f"input: .*{cause}", whorl("run", "input", status=2).stderr)


@pytest.mark.parametrize(
    ("name", "cause"), [("absent", "No such file"), (".", "directory"), ("/dev/zero", "binary")]
)
def test_what_cannot_be_read_is_refused(whorl, name, cause):
    assert re.match(f"{name}: .*{cause}", whorl("run", name, status=2).stderr)


def test_an_input_with_a_byte_order_mark_comes_through_a_pipe(whorl):
    piped = whorl.json("run", "/dev/stdin", input="\ufeff" + DECK.read_text())
    assert piped["series"] == whorl.json("run", DECK)["series"]


def test_a_name_that_is_not_utf8_still_gives_json(whorl):
    assert whorl.json("run", "caf\udce9.in", status=2)["error"].startswith("caf\ufffd.in: ")
