"""`whorl label` on graphs: what it reads, and what it writes."""

import csv
import gzip
import random
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from plain_search import histogram, smallest_reachable

NO_VERTEX = 2**32 - 1

_random = random.Random(7)
IDS = [*_random.sample(range(-50, 3000), 300), -(2**63), 2**63, 10**30]
EDGES = [tuple(_random.sample(IDS, 2)) for _ in range(220)]
EDGES += [(IDS[-1], IDS[-2]), (IDS[-3], IDS[-3])]
LABELS = smallest_reachable({end for edge in EDGES for end in edge}, EDGES)
TEXT = "".join(f"{a} {b}\n" for a, b in EDGES)


@pytest.fixture
def graph(whorl):
    (whorl.folder / "graph.txt").write_text(TEXT)
    return "graph.txt"


def rows_of(path, delimiter=","):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter=delimiter))


def pairs_in(path, skip=0):
    return [(int(a), int(b)) for a, b in rows_of(path)[skip:]]


def test_labels_come_with_the_files_own_ids_and_as_ranks(whorl, graph):
    result = whorl.json("label", graph, "--save", "l.csv", "--save", "l.npy", "--verify")
    assert rows_of(whorl.folder / "l.csv")[0] == ["id", "label"]
    assert pairs_in(whorl.folder / "l.csv", skip=1) == list(LABELS.items())
    ranks = np.load(whorl.folder / "l.npy")
    assert ranks.dtype == np.uint32
    assert ranks.tolist() == [list(LABELS).index(label) for label in LABELS.values()]
    assert result["size_histogram"] == histogram(LABELS.values())
    assert result["components"] == len(set(LABELS.values()))
    assert result["largest"] == max(map(int, result["size_histogram"]))
    assert (result["vertices"], result["edges"]) == (len(LABELS), len(EDGES))
    assert result["verified"]


@pytest.mark.parametrize("packing", ["plain", "gzip", "two gzips", "zstd"])
@pytest.mark.parametrize("piped", [False, True])
def test_a_file_may_be_packed_or_piped(whorl, packing, piped):
    data = TEXT.encode()
    if packing == "gzip":
        data = gzip.compress(data)
    elif packing == "two gzips":
        data = gzip.compress(data[:101]) + gzip.compress(data[101:])
    elif packing == "zstd":
        data = subprocess.run(["zstd"], input=data, capture_output=True, check=True).stdout
    (whorl.folder / "graph").write_bytes(data)
    if piped:
        with subprocess.Popen(["cat", "graph"], cwd=whorl.folder, stdout=subprocess.PIPE) as cat:
            result = whorl.json("label", "-", stdin=cat.stdout)
    else:
        result = whorl.json("label", "graph")
    assert result["size_histogram"] == histogram(LABELS.values())


@pytest.mark.parametrize("name", ["csr", "csr+kout+rem+split", "hook+sv", "edges+kout+lp"])
def test_an_algorithm_can_be_named(whorl, graph, name):
    result = whorl.json("label", graph, "--algorithm", name, "--save", "l.csv")
    assert set(name.split("+")) <= set(result["algorithm"].split("+"))
    assert dict(pairs_in(whorl.folder / "l.csv", skip=1)) == LABELS


def test_a_forest_has_just_enough_of_the_inputs_edges(whorl, graph):
    whorl("label", graph, "--forest", "forest.csv")
    forest = pairs_in(whorl.folder / "forest.csv")
    assert set(forest) <= set(EDGES)
    assert len(forest) == len(LABELS) - len(set(LABELS.values()))
    assert smallest_reachable(LABELS, forest) == LABELS


@pytest.mark.parametrize("suffix", ["csv", "el", "mtx"])
def test_the_largest_components_edges_can_be_read_again(whorl, graph, suffix):
    whole = whorl.json("label", graph, "--largest-edges", f"giant.{suffix}")
    giant = max(LABELS.values(), key=list(LABELS.values()).count)
    edges = [edge for edge in EDGES if LABELS[edge[0]] == giant]
    part = whorl.json("label", f"giant.{suffix}", "--min-size", 2)
    assert (part["components"], part["largest"]) == (1, whole["largest"])
    assert part["edges"] == len(edges)
    if suffix == "csv":
        assert sorted(pairs_in(whorl.folder / "giant.csv")) == sorted(edges)


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        (["--min-size", 3], [NO_VERTEX, NO_VERTEX, 2, 2, 2, 5, 5, 5, 8, 8, 8, 8]),
        (["--keep-largest", 2], [NO_VERTEX] * 2 + [2] * 3 + [NO_VERTEX] * 3 + [8] * 4),
        (["--min-size", 5], [NO_VERTEX] * 12),
    ],
)
def test_small_components_can_be_dropped(whorl, options, kept):
    text = "0 1\n2 3\n3 4\n5 6\n6 7\n8 9\n9 10\n10 11\n"
    result = whorl.json("label", "-", *options, "--save", "l.npy", "--save", "l.csv", input=text)
    assert np.load(whorl.folder / "l.npy").tolist() == kept
    listed = [(vertex, label) for vertex, label in enumerate(kept) if label != NO_VERTEX]
    assert pairs_in(whorl.folder / "l.csv", skip=1) == listed
    assert result["components"] == len(dict(map(reversed, listed)))
    assert result["dropped"]["members"] == kept.count(NO_VERTEX)


def test_scored_pairs_are_clustered_above_a_threshold(whorl):
    text = 'score,left,right\n0.95,ann,"bo, jr"\n0.5,ann,cy\n0.9,cy,di\n'
    options = ["--columns", "left,right", "--weight", "score", "--min-weight", 0.9]
    whorl("label", "-", *options, "--save", "l.csv", input=text)
    expected = [["ann", "ann"], ["bo, jr", "ann"], ["cy", "cy"], ["di", "cy"]]
    assert rows_of(whorl.folder / "l.csv")[1:] == expected


def test_names_stay_text_in_a_spreadsheet_and_exact_in_a_txt(whorl):
    names = sorted(["=1+1", "+A1", "-x", "@cmd", "007", "1e5", "SEPT2", "TRUE", "2024-01-02"])
    text = "".join(f"{name},plain\n" for name in names)
    whorl("label", "-", "--no-header", "--save", "l.csv", "--save", "l.txt", input=text)
    ids = [row[0] for row in rows_of(whorl.folder / "l.csv")[1:]]
    assert ids == [f"'{name}" for name in names] + ["plain"]
    assert [row[0] for row in rows_of(whorl.folder / "l.txt", "\t")[1:]] == [*names, "plain"]


def test_the_report_and_the_plot_show_the_sizes(whorl):
    done = whorl("label", "-", "--save", "sizes.png", input="1 2\n2 3\n7 8\n")
    assert "5 vertices, 3 edges\n2 components; the largest has 3 vertices (60.0%)" in done.stdout
    with Image.open(whorl.folder / "sizes.png") as picture:
        assert len(picture.convert("RGB").getcolors(2**16)) > 10


def peak_bytes(whorl, file):
    measure = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, *whorl.command("label", file, "--threads", 2)]
    return 1024 * int(subprocess.check_output(command, cwd=whorl.folder))


def test_memory_does_not_grow_with_the_edges(whorl):
    ring = "".join(f"{k} {(k + 1) % 1000}\n" for k in range(1000))
    (whorl.folder / "few.el").write_text(ring * 500)
    (whorl.folder / "many.el").write_text(ring * 8500)
    # The further edges would take 64 MB.
    assert peak_bytes(whorl, "many.el") < peak_bytes(whorl, "few.el") + 16e6
