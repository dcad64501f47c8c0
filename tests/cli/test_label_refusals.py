"""`whorl label` on files as people save them, and on broken ones."""

import gzip
import struct

import pytest

CLEAN = "id,label\n1,1\n2,1\n3,3\n10,1\n1000,3\n"
BANNER = "%%MatrixMarket matrix coordinate pattern general\n"


@pytest.mark.parametrize(
    "text",
    [
        "1,2\n2,10\n3,1000\n",
        "1;2\n2;10\n3;1000\n",
        "1;2;0,5\n2;10;0,25\n3;1000;1,5\n",
        "1,2\r\n2,10\r\n3,1000\r\n",
        "1,2\r2,10\r3,1000\r",
        "\ufeff1,2\n2,10\n3,1000\n",
        "\n1,2\n\n,\n2,10\n3,1000\n\n\n",
        "1, 2 \n 2 ,10\t\n3,1000,,\n",
        '"1","2"\n"2","10"\n"3","1000"',
        "1.0,2.0\n2.0,1e1\n3,1e3\n",
        "source,target\n1,2\n2,10\n3,1000\n",
        "left,right,score\n1,2,0.5\n2,10,0.1\n3,1000,1\n",
        "Friendships of 2024\n\nfrom,to\n1,2\n2,10\n3,1000\n",
        "sep=;\n1;2\n2;10\n3;1000\n",
        "# FromNodeId\tToNodeId\n1\t2\n2\t10\n3\t1000\n",
    ],
)
def test_a_table_as_people_save_it_gives_the_clean_result(whorl, text):
    (whorl.folder / "pairs.csv").write_bytes(text.encode())
    whorl("label", "pairs.csv", "--save", "labels.csv")
    assert (whorl.folder / "labels.csv").read_text() == CLEAN


@pytest.mark.parametrize(
    ("text", "settling", "vertices"),
    [
        ("source,target\nann,bo\n", ["--header"], 2),
        ("source,target\nann,bo\n", ["--no-header"], 4),
        (",from,to\n0,5,6\n1,6,7\n", ["--columns", "2,3"], 3),
        ("3 3\n2 3\n1 3\n1 2\n", ["--as", "metis"], 3),
        ('"from" "to"\n"2" 7 5\n"4" 8 5\n"9" 6 5\n', ["--columns", "2,3"], 4),
        ("0,1,0,0\n1,0,1,0\n0,1,0,0\n0,0,0,0\n", ["--columns", "1,2"], 2),
        ("0.1 0.2\n0.3 0.4\n0.5 0.6\n0.7 0.8\n", ["--columns", "1,2"], 8),
    ],
)
def test_two_readings_get_a_message_with_the_option_that_settles_it(
    whorl, text, settling, vertices
):
    assert " ".join(settling) in whorl("label", "-", input=text, status=2).stderr
    assert whorl.json("label", "-", *settling, input=text)["vertices"] == vertices


@pytest.mark.parametrize(
    ("name", "content", "place", "cause"),
    [
        ("a.mtx", BANNER + "3 3 3\n1 2\n2 3\n", "a.mtx:", "truncated"),
        ("a.mtx", BANNER + "3 3 1\n1 2\n2 3\n", "a.mtx:2:", "the file has 2"),
        ("a.mtx", BANNER + "3 3 2\n1 2\n2 4\n", "a.mtx:4:", "4"),
        ("a.mtx", BANNER + "3 3 2\n1 2\n0 1\n", "a.mtx:4:", "0"),
        ("a.mtx", BANNER + f"{10**12} {10**12} 1\n1 2\n", "a.mtx:2:", "at most"),
        ("a.graph", f"{10**12} 1\n2\n1\n", "a.graph:1:", "at most"),
        ("a.gr", f"p sp {10**12} 1\na 1 2 1\n", "a.gr:1:", "at most"),
        ("a.gr", "p sp 3 2\na 1 2 1\n", "a.gr:", "truncated"),
        ("a", "AdjacencyGraph\n2\n2\n0\n1\n1\n2\n", "a:7:", "2"),
        ("a.el", "1 2\n3 4\n5\n", "a.el:3:", "truncated"),
        ("a.egr", struct.pack("<6i", 2, 2, 0, 1, 2, 1), "a.egr: offset", "truncated"),
        ("a.gz", gzip.compress(b"1 2\n" * 1000)[:-9], "a.gz: offset", "truncated"),
        ("a.csv", "1,2\n".encode("utf-16"), "a.csv", "UTF-16"),
        ("a.csv", "from,to\n1,2\n3,NA\n5,NA\n", "a.csv:3:", "missing id"),
        ("a.csv", "a,b\n1,2\n3,4\n5,NULL\n", "a.csv:4:", "missing id"),
        ("a.csv", "source,target\n1,2\n#N/A,4\n5,6\n", "a.csv:3:", "missing id"),
        ("a.txt", "#DIV/0!\t2\n2\t3\n", "a.txt:1:", "missing id"),
        ("a.csv", ",2\n2,3\n3,4\n4,5\n", "a.csv:1:", "a header or an edge"),
        ("a.csv", 'a,b\n"c,d\n', "a.csv:", "quote"),
        ("a.txt", "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", "a.txt:1:", "quotes"),
        ("a.graph", "4 2\n2\n1\n4\n1\n", "a.graph:1:", "both ends"),
        # Each of these METIS files has a fault, and no suffix that would tell what it is.
        ("a", "4 3\n2\n1 3\n2 4\n", "a:", "METIS"),
        ("a", "4 3\n2\n1 3\n2 9\n3\n", "a:4:", "METIS"),
        ("a", "4 7\n2\n1 3\n2 4\n3\n", "a:", "METIS"),
        ("a", f"{10**12} 3\n2\n1 3\n2 4\n3\n", "a:1:", "METIS"),
    ],
)
def test_a_broken_file_is_named_with_place_and_cause(whorl, name, content, place, cause):
    (whorl.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    done = whorl("label", name, "--save", "labels.npy", status=2)
    assert cause in done.stderr.partition(place)[2], done.stderr
    assert done.stdout == ""
    assert [path.name for path in whorl.folder.iterdir()] == [name]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--save", "pairs.csv"], "overwrite the input"),
        (["--save", "a.csv", "--forest", "a.csv"], "another output"),
        (["--save", "labels.xlsx"], ".npy, .csv or .txt"),
        (["--connectivity", 8], "only to a mask"),
        (["--algorithm", "asnyc"], "async"),
        (["--as", "metsi"], "metis"),
        (["--columns", "1,5"], "pairs.csv:1:"),
        (["--min-weight", 1], "pairs.csv:1:"),
        (["--weight", 3], "needs a --min-weight"),
        (["--min-weight", 1, "--max-weight", 0], "is above"),
    ],
)
def test_an_option_that_cannot_be_met_is_refused(whorl, options, cause):
    (whorl.folder / "pairs.csv").write_text("1,2\n")
    result = whorl.json("label", "pairs.csv", *options, status=2)
    assert result["status"] == "bad_input"
    assert cause in result["error"]
    assert (whorl.folder / "pairs.csv").read_text() == "1,2\n"


@pytest.mark.parametrize(
    ("text", "options", "place", "cause"),
    [
        ("a,b,w\nann,bo,1\ncy,d", ["--columns", "a,b"], ":3:", "truncated"),
        ("a,b,w\nann,bo,1\nSmith, John,Lee,1\n", ["--columns", "a,b"], ":3:", "quotes"),
        ("a,b,w\n3,4,1\n1,2,0,95\n", ["--min-weight", 0.9], ":3:", "quotes"),
        ('"a" "b"\n"x" 7 5\n"y" 8 5\n', ["--columns", "a,b"], ":1:", "by number"),
        ("#one\ttwo\nann\tbo\ncy\tdi\n", ["--header"], ":2:", "--no-header"),
        ("# a,b\n1,2\n3,4\n", ["--header"], ":2:", "--no-header"),
        ("1 2 {'weight': 0.5}\n", ["--min-weight", 0], ":1:", "braces"),
    ],
)
def test_an_option_does_not_hide_a_shifted_or_lost_cell(whorl, text, options, place, cause):
    done = whorl("label", "-", *options, input=text, status=2)
    assert cause in done.stderr.partition(place)[2], done.stderr


def test_among_names_na_is_a_name(whorl):
    assert whorl.json("label", "-", input="NA,ZA\nNA,AO\nFR,DE\n")["components"] == 2
