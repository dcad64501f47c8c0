"""Networks through the command line. The recorded digits are BookSim 2's."""

import csv
import gzip
import os
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SMALL = """\
topology = mesh;
k = 4;
n = 2;
routing_function = dor;
num_vcs = 4;
vc_buf_size = 4;
packet_size = 3;
injection_rate = 0.1;
sample_period = 300;
"""
CSV_LINE = "results:0,uniform,0,0.1,9,23.0857,46,9,22.7205,45,7,20.308,45,0,1.0664"


@pytest.fixture(autouse=True)
def small(tmp_path):
    (tmp_path / "small.cfg").write_text(SMALL)


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def results_of(whorl, *arguments, **options):
    result = whorl.json("run", *arguments, **options)
    return result["cycles"], result["classes"]


def test_stdout_is_booksims_and_the_rest_goes_to_stderr(whorl):
    done = whorl("run", "small.cfg", "print_csv_results=1")
    lines = done.stdout.splitlines()
    assert lines[0] == "BEGIN Configuration File: small.cfg"
    assert "Slowest packet = 270" in lines
    assert "Packet latency average = 23.0857 (1 samples)" in lines
    assert lines[-2].startswith(CSV_LINE)
    assert lines[-1].startswith("Total run time ")
    for finding in ("0 lost", "99% within", "busiest channel", "ideal capacity", "router-step"):
        assert finding in done.stderr


@pytest.mark.parametrize(
    ("keys", "cycles", "latency"),
    [
        ("topology=torus routing_function=dim_order routing_delay=0", 2155, "19.765"),
        ("routing_function=adaptive_xy_yx speculative=1 injection_process=on_off", 1866, "20.2841"),
        (
            "topology=fattree routing_function=anca routing_delay=0 internal_speedup=1.5",
            2135,
            "13.2131",
        ),
        (
            "topology=flatfly x=4 y=4 routing_function=ugal sw_allocator=pim priority=age",
            2154,
            "19.1054",
        ),
        (
            "sim_type=batch batch_size=30 use_read_write=1 num_vcs=16 vc_allocator=wavefront",
            129,
            "26.2439",
        ),
    ],
)
def test_digits(whorl, keys, cycles, latency):
    found, classes = results_of(whorl, "small.cfg", *keys.split())
    assert (found, f"{classes[0]['packet_latency']['mean']:g}") == ([cycles], latency)


def test_each_class_has_its_own_csv_line_and_batches_their_labels(whorl):
    keys = ["classes=2", "packet_size={1,4}", "sim_type=batch", "batch_size=9"]
    out = whorl("run", "small.cfg", *keys, "print_csv_results=1").stdout
    sizes = [line.split(",")[28] for line in out.splitlines() if line.startswith("results:")]
    assert sizes == ["1", "4"]
    assert all(f"Overall {word} batch duration" in out for word in ("min", "avg", "max"))


def test_stats_out_is_matlab(whorl):
    whorl("run", "small.cfg", "stats_out=stats.m", "--out", "out")
    lines = (whorl.folder / "out/stats.m").read_text().splitlines()
    assert {"%topology = 'mesh';", "%k = 4;", "plat(1) = 23.0857;"} <= set(lines)
    assert "];" not in lines


def test_overload_is_an_answer_and_deadlock_a_failure(whorl):
    assert whorl.json("run", "small.cfg", "injection_rate=1")["status"] == "unstable"
    assert "overload, not deadlock" in whorl("run", "small.cfg", "injection_rate=1").stderr
    assert "overload" in whorl("run", "small.cfg", "injection_rate=1", "sim_type=throughput").stderr
    assert "overload" not in whorl("run", "small.cfg").stderr
    slow = ["injection_rate=0.01", "latency_thres=5"]
    assert "raise latency_thres" in whorl("run", "small.cfg", *slow).stderr
    keys = ["routing_function=valiant", "num_vcs=2", "injection_rate=0.3", "sim_type=throughput"]
    told = whorl("run", "small.cfg", *keys, status=1).stderr
    assert "channels waits for the next" in told
    assert "repair_defects" in told
    result = whorl.json("run", "small.cfg", *keys, status=1)
    assert result["status"] == "deadlock"
    assert len(result["deadlock"]) >= 4


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SMALL.replace("\n", "\r\n"),
        SMALL.replace("\n", "\r"),
        SMALL.replace(";", ""),
        SMALL.replace(" ", "\u00a0"),
        SMALL.replace(";\n", ";").replace(" ", ""),
        SMALL.replace(";", "; // größe = 3;").replace("mesh", '"mesh"') + "# the end",
        SMALL.replace("k = 4", "k = { 4, 4 }").replace("= 300", "=\n\t3e2"),
    ],
)
def test_a_file_as_people_save_it(whorl, text):
    (whorl.folder / "as saved.cfg").write_bytes(text.encode())
    assert results_of(whorl, "as saved.cfg") == results_of(whorl, "small.cfg")


def test_files_and_overrides_apply_from_left_to_right(whorl):
    (whorl.folder / "more.cfg").write_text("seed = 5; num_vcs = 2;")
    both = results_of(whorl, "small.cfg", "seed=1", "more.cfg", "num_vcs=3")
    assert both == results_of(whorl, "small.cfg", "seed=5", "num_vcs=3")


def test_former_keys_are_translated(whorl):
    old = SMALL.replace("packet_size", "const_flits_per_packet") + "vc_alloc_delay = 0;"
    (whorl.folder / "old.cfg").write_text(old)
    assert "older BookSim differed" in whorl("run", "old.cfg").stderr
    assert results_of(whorl, "old.cfg") == results_of(
        whorl, "small.cfg", "injection_rate_uses_flits=1"
    )


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ("num_vc=2", "no such key; the nearest is num_vcs"),
        ("NUM_VCS=2", "the nearest is num_vcs"),
        ("topology=meshh", "did you mean mesh?"),
        ("routing_function=dim_ordr", "did you mean dim_order?"),
        ("topology=torus", "small.cfg:4: routing_function = dor"),
        ("routing_function=planar_adapt num_vcs=2", "needs 3 virtual channels"),
        ("routing_function=dim_order_ni", "needs 16 virtual channels"),
        ("use_read_write=1", "needs 6 virtual channels"),
        ("sim_power=1", "sim_power = 1: this is not modelled"),
        ("router=chaos", "router = chaos: this is not modelled"),
        ("injection_rate=0,2", "use a number such as 0.5"),
        ("injection_rate=2", "from 0 to 1"),
        ("k=5 traffic=bitcomp", "needs a power of two"),
        ("traffic=hotspot(16)", "from -1 to 15"),
        ("injection_process=on_off(0.1,0.2)", "need braces"),
        ("packet_size={{2,4}", "not closed"),
        ("vc_allocator=separable_input_first(tree(3,matrix))", "3 groups do not divide"),
        ("dead_links=0-5", "0-5 is not a link"),
        ("link_failures=3", "finds only 2"),
        ("packets_out=small.cfg", "would overwrite"),
        ("packets_out=x.csv --save x.csv", "would overwrite"),
        ("--save state.h5", "use .csv"),
    ],
)
def test_bad_input(whorl, keys, told):
    assert told in whorl("run", "small.cfg", *keys.split(), status=2).stderr
    assert [path.name for path in whorl.folder.iterdir()] == ["small.cfg"]


def test_a_huge_network_is_refused(whorl):
    assert whorl.json("run", "small.cfg", "k=1000", "n=4", status=1)["status"] == "no_memory"


@pytest.mark.parametrize(
    ("key", "text", "told"),
    [
        ("network_file", "router 0 node 0\nrouter 1 nod 1", ":2: 'nod' is not expected"),
        ("network_file", "router 0 node 0\n\nrouter 2 node 1", ":3: there is a router 2 but no"),
        ("network_file", "router 0 node 0\nrouter 1 node 0", ":2: node 0 is linked to router 0"),
        ("network_file", "router 0 node 0 router 1 0", ":1: the latency cannot be '0'"),
        ("network_file", "router 0 node", ":1: the number of the node is missing"),
        ("trace_file", "0 0 1 8\n0 0 16 8", ":2: the destination cannot be '16'"),
        ("trace_file", "0 0 1 8\n0 0 1 8 1", ":2: the earlier message"),
        ("trace_file", "0,0,,8,1", ":1: a cell is empty"),
        ("trace_file", "src,to,dst,bytes\n0,1,0,8", ":1: 'src' is no number, and no heading"),
        ("trace_file", "0 0 1", ":1: there are only 3 values"),
    ],
)
def test_a_broken_file_gets_its_line(whorl, key, text, told):
    (whorl.folder / "broken").write_text(text)
    anynet = ["topology=anynet", "routing_function=min"] if key == "network_file" else []
    assert "broken" + told in whorl("run", "small.cfg", f"{key}=broken", *anynet, status=2).stderr


def test_link_failures_are_only_flags(whorl):
    keys = ["small.cfg", "k=8", "injection_rate=0.01"]
    done = whorl("run", *keys, "link_failures=1")
    assert "dor ignores the flag" in done.stderr
    assert whorl.json("run", *keys, "link_failures=1")["failed_links"] == [[38, 0]]
    assert results_of(whorl, *keys, "link_failures=1") == results_of(whorl, *keys)


def test_faults_are_told_before_the_run_and_packets_accounted_for(whorl):
    keys = ["small.cfg", "dead_links={0-1,0:2}", "dead_routers=10@400", "packets_out=packets.csv"]
    told = whorl("run", *keys).stderr
    assert "2 nodes are cut off: 0, 10" in told
    assert "dor cannot reach everything" in told
    for routing, reaches in (("dor", False), ("fault_adaptive", True)):
        result = whorl.json("run", *keys, f"routing_function={routing}", "injection_rate=0.05")
        packets = result["packets"]
        assert (result["cut_off_nodes"], result["routing_reaches_all"]) == ([0, 10], reaches)
        assert (packets["lost_by_cause"]["no_route"] == 0) == reaches
        fates = [row["fate"] for row in rows_of(whorl.folder / "packets.csv")]
        assert len(fates) == packets["generated"] == packets["delivered"] + packets["lost"]
        assert {cause: fates.count(cause) for cause in packets["lost_by_cause"]} == (
            packets["lost_by_cause"]
        )


def test_channel_loads(whorl):
    keys = ["traffic=neighbor", "n=1", "dead_links=2-3", "packet_size=1", "injection_rate=0.25"]
    saves = ["--save", "load.csv", "--save", "load.png"]
    result = whorl.json("run", "small.cfg", *keys, "sample_period=3000", *saves)
    links = {
        (row["router"], row["target"]): (float(row["load"]), row["dead"])
        for row in rows_of(whorl.folder / "load.csv")
        if row["leads_to"] == "router"
    }
    assert links["0", "1"] == (pytest.approx(0.25, rel=0.1), "0")
    assert (links["1", "0"], links["2", "3"]) == ((0, "0"), (0, "1"))
    assert result["channels"]["max_load"] == pytest.approx(0.25, rel=0.1)
    assert (whorl.folder / "load.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "trace",
    [
        "sep=;\r\ntime;src;dst;bytes\r\n1e9;0;3;64\r\n0;3;3;0;0\r\n5;1;1;1024\r\n",
        "To,Size,From,Cycle,After\n3,64,0,1e9\n3,0,3,0,0\n1,1024,1,5",
    ],
)
def test_a_trace_waits_for_its_messages(whorl, trace):
    (whorl.folder / "trace.gz").write_bytes(gzip.compress(trace.encode()))
    result = whorl.json("run", "small.cfg", "trace_file=trace.gz", "packets_out=packets.csv")
    rows = rows_of(whorl.folder / "packets.csv")
    first_arrival = 10**9 + 5 * 4 + 2 + 1
    assert [(row["message"], row["flits"]) for row in rows] == [
        ("2", "16"),
        ("2", "16"),
        ("0", "2"),
        ("1", "1"),
    ]
    assert (int(rows[2]["ended"]), int(rows[3]["created"])) == (first_arrival, first_arrival + 1)
    assert result["messages"]["last_arrival"] == first_arrival + 1 + 7


def test_a_lost_message_holds_back_those_that_wait(whorl):
    keys = ["trace_file=reduction.csv", "dead_routers=63"]
    messages = whorl.json("run", EXAMPLES / "mesh.cfg", *keys)["messages"]
    assert (messages["delivered"], messages["lost"], messages["unsent"]) == (3, 1, 1)


def test_steps_and_an_icnt_file(whorl):
    assert whorl.json("run", "small.cfg", "--steps", 5000)["cycles"] == [5000]
    assert "sim_type = latency" in whorl("run", EXAMPLES / "crossbar.icnt").stderr


def test_detours_under_load_count_in_the_check_of_routes(whorl):
    shape = ["topology=flatfly", "k=3", "x=3", "c=4", "xr=2", "yr=2", "routing_function=ugal"]
    faults = ["fail_seed=83", "random_dead_links=4", "random_dead_routers=2"]
    assert not whorl.json("run", "small.cfg", *shape, *faults, "--steps", 0)["routing_reaches_all"]


def test_outputs_go_through_links_and_pipes(whorl):
    for name in ("load.csv", "stats.m"):
        (whorl.folder / name).symlink_to(f"real-{name}")
        (whorl.folder / f"real-{name}").touch()
    whorl("run", "small.cfg", "stats_out=stats.m", "--save", "load.csv")
    assert all((whorl.folder / f"real-{name}").stat().st_size for name in ("load.csv", "stats.m"))
    os.mkfifo(whorl.folder / "pipe.csv")
    reader = os.open(whorl.folder / "pipe.csv", os.O_RDONLY | os.O_NONBLOCK)
    whorl("run", "small.cfg", "--save", "pipe.csv")
    assert os.read(reader, 6) == b"subnet"
    os.close(reader)
