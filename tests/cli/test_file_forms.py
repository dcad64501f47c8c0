"""Every reader of text, with its file in the forms that people save."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
KEPT = ROOT / "tests/fuzz/inputs"
FILE = "a b/für"
STEPS = ("--steps", 3)
READS_DATA = 'atom_style sphere\nread_data "a b/für"\nthermo_style custom step ke\nrun 0\n'
MESH = ("run", ROOT / "examples/mesh.cfg", "--steps", 200)
ANYNET = ("topology=anynet", "routing_function=min")

# The sample, its mark for comments, whether letter case is free, and the command.
READERS = {
    "deck": ("deck/good-shock", "!", True, ("run", FILE, *STEPS)),
    "conf": ("conf/good-walls", "//", False, ("run", FILE, *STEPS)),
    "script": ("script/good-gas", "#", False, ("run", FILE, *STEPS)),
    "data": ("data/good-pair", "#", False, ("run", "in.data")),
    "network": ("network/good-mesh", "//", False, ("run", FILE, "--steps", 200)),
    "anynet": ("lists/good-anynet", "//", False, (*MESH, *ANYNET, f"network_file={FILE}")),
    "trace": ("lists/good-trace", "#", True, (*MESH, f"trace_file={FILE}")),
    "balls": ("balls/good-table", "#", True, ("balls", "--initial", FILE, *STEPS)),
    "table": (ROOT / "examples/pairs.csv", "#", True, ("label", FILE, "--header")),
    "stream": ("stream/good-batches", "#", False, ("label", FILE, "--stream")),
}


def forms_of(text, comment, is_caseless):
    yield "CRLF", text.replace("\n", "\r\n")
    yield "a byte-order mark", "\ufeff" + text
    yield "no final newline", text.rstrip("\n")
    yield "blank rows", text.replace("\n", "\n\n \t\n")
    yield "blanks at the ends", text.replace("\n", " \t\n")
    yield "UTF-8 in a comment", f"{text}{comment} Größe, 流れ, 🌀\n"
    if "," not in text:
        yield "tabs", re.sub(" +", "\t", text)
    if is_caseless:
        yield "capitals", text.upper()


@pytest.mark.parametrize("reader", READERS)
def test_each_form_gives_the_clean_result(whorl, reader):
    sample, comment, is_caseless, command = READERS[reader]
    path = whorl.folder / FILE
    path.parent.mkdir()
    (whorl.folder / "in.data").write_text(READS_DATA)

    def result_of(text, encoding="utf-8", status=0):
        path.write_bytes(text.encode(encoding))
        result = json.loads(whorl(*command, "--device", "cpu", "--json", status=status).stdout)
        return {key: value for key, value in result.items() if key not in ("seconds", "speed")}

    text = (KEPT / sample).read_text()
    clean = result_of(text)
    for name, form in forms_of(text, comment, is_caseless):
        assert result_of(form) == clean, name
    assert "für: the file is in UTF-16" in result_of(text, "utf-16", status=2)["error"]
