"""A network that is interrupted and resumed gives what an uninterrupted one does."""

import random

import h5py
import pytest

CONFIG = """\
topology = mesh;
k = 4;
routing_function = dor;
num_vcs = 4;
vc_buf_size = 4;
packet_size = 3;
injection_rate = 0.1;
sample_period = 50;
max_samples = 5;
stats_out = stats.m;
packets_out = packets.csv;
"""
RUN = ("run", "net.cfg", "--save", "load.csv")
PLAIN = "topology=torus routing_function=dim_order"
THREADED = "k=16 random_streams=per_node injection_rate=0.03"
TRACE = "trace_file=trace.csv trace_packet_size=3"
CASES = [
    "sim_count=3 pair_stats=1 print_csv_results=1",
    "sim_count=2 injection_rate=0",
    "injection_rate=0.9 latency_thres=60",
    "sim_type=throughput injection_process=on_off traffic=randperm classes=2 priority=age",
    "sim_type=batch batch_size=9 batch_count=3 max_outstanding_requests=2 sent_packets_out=sent",
    "use_read_write=1 num_vcs=16 subnets=2 read_reply_subnet=1 buffer_policy=feedback",
    "routing_function=min_adapt routing_delay=0 speculative=1 spec_sw_allocator=pim",
    "noq=1 num_vcs=5 routing_delay=0 hold_switch_for_packet=1 wait_for_tail_credit=1",
    "internal_speedup=1.3 output_speedup=2 sw_alloc_delay=3 vc_allocator=wavefront",
    "routing_function=fault_adaptive dead_links={5-6,9-10@30} dead_routers={3@90}",
    "routing_function=valiant num_vcs=2 injection_rate=0.5 deadlock_warn_timeout=20",
    f"{TRACE} dead_routers={{6@40}}",
]


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    (tmp_path / "net.cfg").write_text(CONFIG)
    dice = random.Random(1)
    lines = [
        f"{dice.randrange(20) + 500 * (number // 50)},{dice.randrange(16)},{dice.randrange(16)},"
        f"{dice.randrange(900)},{dice.randrange(number) if number % 3 else ''}\n"
        for number in range(100)
    ]
    (tmp_path / "trace.csv").write_text("".join(lines))


def outcome(result, folder):
    """All that a run leaves, without its timings."""
    left = {key: result[key] for key in result.keys() - {"seconds", "speed", "device"}}
    for path in folder.iterdir():
        if path.is_file() and not path.name.startswith("checkpoint"):
            left[path.name] = path.read_bytes()
    with h5py.File(folder / "checkpoint.h5") as file:

        def add(name, item):
            if isinstance(item, h5py.Dataset):
                left[name] = item[...].tobytes()

        file.visititems(add)
    return left


def finish(whorl, out, *arguments, status=0):
    result = whorl.json(*RUN, *arguments, "--out", out, "--resume", status=status)
    return outcome(result, whorl.folder / out)


def break_off(whorl, out, step, *arguments):
    """Leaves the checkpoint of `step`, and a cycle more in the files, by a save that fails."""
    (whorl.folder / out / f"block{step + 1}.csv").mkdir(parents=True)
    options = ("--checkpoint-every", step, "--save", "block*.csv", "--every", step + 1)
    done = whorl(*RUN, *arguments, "--out", out, *options, status=1)
    (whorl.folder / out / "block0.csv").unlink()
    with h5py.File(whorl.folder / out / "checkpoint.h5") as file:
        assert list(file["data"]) == [str(step)]
    return done


def report_of(done):
    return [line for line in done.stdout.splitlines() if not line.startswith("Total run time")]


@pytest.mark.parametrize("case", CASES)
def test_a_run_goes_on_from_any_phase_and_from_its_end(whorl, case):
    status = 1 if "valiant" in case else 0
    keys = case.split()
    whole = finish(whorl, "whole", *keys, status=status)
    assert (whole["status"] == "deadlock") == (status == 1)
    end = sum(whole["cycles"])
    for step in (37, end - 3) if "trace" in case else (end // 5, end // 2, end - 3):
        break_off(whorl, f"at{step}", step, *keys)
        assert finish(whorl, f"at{step}", *keys, status=status) == whole
    assert finish(whorl, "whole", *keys, status=status) == whole


@pytest.mark.parametrize(
    "case", [PLAIN, "sim_type=batch batch_size=9 batch_count=9", f"{TRACE} internal_speedup=1.3"]
)
def test_steps_can_be_raised(whorl, case):
    """Also from before the first cycle, from the end of a period, and while a trace is idle."""
    for steps in (0, 1, 50, 100, 177, 450, 600):
        extended = finish(whorl, "extended", *case.split(), "--steps", steps)
        assert extended == finish(whorl, f"at{steps}", *case.split(), "--steps", steps)


def test_the_threads_may_change(whorl):
    keys = (*THREADED.split(), "routing_function=fault_adaptive", "dead_routers={100@60}")
    for steps, threads in ((30, 4), (61, 1), (80, 3), (120, 2)):
        extended = finish(whorl, "extended", *keys, "--steps", steps, "--threads", threads)
    assert extended == finish(whorl, "whole", *keys, "--steps", 120, "--threads", 1)


def test_the_report_has_each_line_once(whorl):
    first = break_off(whorl, "out", 120)
    stopped = whorl(*RUN, "--out", "out", "--resume", "--time-limit", "0.000001s", status=142)
    rest = whorl(*RUN, "--out", "out", "--resume")
    assert report_of(first) + report_of(stopped) + report_of(rest) == report_of(whorl(*RUN))
    again = report_of(whorl(*RUN, "--out", "out", "--resume"))
    assert again[0] == "====== Overall Traffic Statistics ======"
    assert again == report_of(rest)[-len(again) :]


def test_another_input_is_refused_and_another_spelling_is_not(whorl, tmp_path):
    finish(whorl, "out", "--steps", 10)
    finish(whorl, "out", "--steps", 20, "injection_rate=0.10", "n=2", "packet_size=03")
    for arguments, named in ((("--steps", 30, "seed=4"), "seed was"), ((), "--steps was")):
        assert named in whorl(*RUN, *arguments, "--out", "out", "--resume", status=2).stderr

    finish(whorl, "played", *TRACE.split(), "--steps", 10)
    (tmp_path / "trace.csv").write_text("0,1,2,64\n")
    done = whorl(*RUN, *TRACE.split(), "--out", "played", "--resume", status=2)
    assert "the checksum of trace_file was" in done.stderr


def test_a_checkpoint_is_no_saved_state(whorl):
    finish(whorl, ".", "--steps", 10)
    assert "it has no fields" in whorl("show", "checkpoint.h5", status=2).stderr
    done = whorl(*RUN, "--initial", "checkpoint.h5", "--out", "other", status=2)
    assert "a network always starts empty" in done.stderr
