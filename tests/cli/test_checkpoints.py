"""A run that is resumed equals one that was never interrupted."""

import re
import shlex
import signal
import subprocess
import zlib
from pathlib import Path

import h5py
import pytest
from bed import DATA, MOVING_BED, PAIRS, SPHERES, command_for
from devices import usable_devices
from outputs import GRAINS, HYDRO, MHD, SAVES, answers_in, datasets_in, differing, files_in
from processes import PATIENCE_SECONDS, file_size_limit, started, wait_for

ENDLESS = (*HYDRO, "visit_frequency=0", "--steps", 10**9)


def step_of(path):
    with h5py.File(path) as file:
        (step,) = file["data"]
        return int(step)


def damage(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("run", "step"),
    [(HYDRO, 33), (HYDRO, 40), (MHD, 11), (MHD, 12)]
    + [(GRAINS, step) for step in (250, 280, 300, 460)],
)
def test_what_was_written_after_the_checkpoint_is_not_doubled(whorl, run, step):
    run = (*run, *SAVES, "--save", "s*.h5", "--every", 15 if run != GRAINS else 200)
    whole = whorl.json(*run, "--out", "whole")
    whorl(*run, "--out", "cut", "--checkpoint-every", step)
    cut = whorl.folder / "cut"
    (cut / "checkpoint.h5").unlink()
    assert step_of(cut / "checkpoint.previous.h5") == step
    resumed = whorl.json(*run, "--out", "cut", "--resume")
    assert answers_in(resumed) == answers_in(whole)
    assert differing(files_in(cut), files_in(whorl.folder / "whole")) == []


@pytest.mark.parametrize(
    ("run", "stops"),
    [(HYDRO, [0, 1, 20, 35, 60]), (MHD, [0, 1, 4, 10, 20]), (GRAINS, [0, 1, 150, 222, 450, 480])],
)
@pytest.mark.parametrize("ranks", [[1], [3, 1, 2]])
def test_a_run_is_extended_on_any_ranks(whorl, run, stops, ranks):
    whorl(*run, *SAVES, "--out", "whole", "--steps", stops[-1])
    for turn, steps in enumerate([*stops, stops[-1]]):
        job = whorl.on(ranks[turn % len(ranks)])
        job(*run, *SAVES, "--out", "parts", "--steps", steps, "--resume")
    whole, parts = (
        files_in(whorl.folder / name, same_machine=ranks == [1]) for name in ("whole", "parts")
    )
    # Each end has had its dump, and the report begins with the first one.
    ends = {f"clover.00000.00001.{step:05}.vtk" for step in stops if step % 20 != 0}
    assert set(differing(whole, parts)) <= ends | {"clover.out"}


@pytest.mark.parametrize(
    ("run", "first", "last"),
    [(HYDRO, "end_time=0.3", "end_time=0.8"), (MHD, "AC_max_steps=7", "AC_max_steps=12")],
)
def test_the_end_in_the_input_may_be_raised(whorl, run, first, last):
    whole = whorl.json(*run, last, "--out", "whole")
    assert whorl.json(*run, first, "--resume")["steps"] < whole["steps"]
    assert answers_in(whorl.json(*run, last, "--resume")) == answers_in(whole)


def test_a_grid_resumes_on_another_device(whorl):
    if "opencl" not in usable_devices():
        pytest.skip("there is no OpenCL device")
    whorl(*HYDRO, "--save", "whole.h5", "--steps", 6)
    whorl(*HYDRO[:-4], "--device", "opencl", "--steps", 3, "--resume")
    whorl(*HYDRO, "--save", "parts.h5", "--steps", 6, "--resume")
    assert datasets_in(whorl.folder / "parts.h5") == datasets_in(whorl.folder / "whole.h5")


def test_a_file_that_is_appended_to_is_cut_back_even_without_a_checkpoint(whorl):
    series = whorl.folder / "timeseries.ts"
    whorl(*MHD)
    once = series.read_text()
    with started(whorl, *MHD, "--steps", 10**9, "--resume", stdout=subprocess.DEVNULL):
        wait_for(whorl.folder / "output-slices/step_000000000024")
    assert not (whorl.folder / "checkpoint.h5").exists()
    whorl(*MHD, "--resume")
    assert series.read_text() == once + once


def test_a_log_that_was_changed_is_left_alone(whorl):
    whorl(*HYDRO, "--steps", 5, "--resume")
    (whorl.folder / "clover.out").write_text("mine\n")
    assert "clover.out is not as the run left it" in whorl(*HYDRO, "--resume").stderr
    assert (whorl.folder / "clover.out").read_text().startswith("mine\n Step       6")


def test_the_time_limit_stops_a_run_at_a_checkpoint(whorl):
    result = whorl.json(*ENDLESS, "--time-limit", "0.3s", status=128 + signal.SIGALRM)
    assert result["status"] == "time_limit"
    assert step_of(whorl.folder / "checkpoint.h5") == result["steps"] > 0


def test_checkpoints_by_the_clock_keep_the_one_before(whorl):
    with started(whorl, *ENDLESS, "--checkpoint-every", "50ms", stdout=subprocess.DEVNULL) as job:
        wait_for(whorl.folder / "checkpoint.previous.h5")
        job.terminate()
        job.wait(timeout=PATIENCE_SECONDS)
    older, newest = (whorl.folder / f"checkpoint{name}.h5" for name in (".previous", ""))
    assert 0 < step_of(older) < step_of(newest)
    assert set(whorl.folder.glob("checkpoint*")) == {older, newest}


@pytest.mark.parametrize(
    "word", ["90s", "1.5 h", "1h30m", "10 minutes", "2:00", "1:02:03", "1-0", "2-12:30", "1D"]
)
def test_a_time_is_taken_as_people_write_it(whorl, word):
    assert whorl.json(*HYDRO, "--time-limit", word, "--checkpoint-every", word)["status"] == "ok"


@pytest.mark.parametrize("word", ["10", "0s", "-5m", "h", "1:2:3:4", "5 weeks", "1,5h", "nan s"])
def test_a_time_that_is_none_or_has_no_unit_is_refused(whorl, word):
    assert "such as 90s" in whorl(*HYDRO, f"--time-limit={word}", status=2).stderr


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_damaged_checkpoint_is_reported_and_the_older_one_used(whorl, ranks):
    run = (*HYDRO, *SAVES, "--checkpoint-every", 50, "--resume")
    job = whorl.on(ranks)
    job(*run)
    whole = files_in(whorl.folder)
    newest = whorl.folder / "checkpoint.h5"
    with h5py.File(newest) as file:
        pieces = [whorl.folder / name.decode() for name in file.attrs.get("whorlPieces", [])]
    damage(pieces[-1] if pieces else newest)
    assert re.search(r"checkpoint.h5 is damaged.*going on from .*previous", job(*run).stderr)
    assert differing(files_in(whorl.folder), whole) == []
    assert step_of(newest) == 60


def test_with_no_whole_checkpoint_nothing_is_touched(whorl):
    whorl(*HYDRO, "--checkpoint-every", 50)
    before = files_in(whorl.folder)
    damage(whorl.folder / "checkpoint.h5")
    (whorl.folder / "checkpoint.previous.h5").write_bytes(b"")
    assert "No other checkpoint is left" in whorl(*HYDRO, "--resume", status=2).stderr
    assert files_in(whorl.folder) == before


@pytest.mark.parametrize(
    ("run", "change", "difference"),
    [
        (HYDRO, ["max_timestep=0.01"], "max_timestep was 0.04 and is 0.01"),
        (MHD, ["AC_nu_visc=0.05"], "AC_nu_visc was 0.02 and is 0.05"),
        (MHD, ["--precision", "single"], '--precision was "double" and is "single"'),
        (GRAINS, ["steps=10"], 'steps= was not given and is "10"'),
    ],
)
def test_another_input_is_refused_and_initial_takes_its_state(whorl, run, change, difference):
    whorl(*run, "--steps", 3, "--resume", "--save", "old.h5")
    assert difference in whorl(*run, *change, "--resume", status=2).stderr
    again = (*run, *change, "--steps", 2, "--out", "next")
    for source in ("old", "checkpoint"):
        whorl(*again, "--initial", f"{source}.h5", "--save", f"from_{source}.h5")
    old, new = (whorl.folder / f"next/from_{name}.h5" for name in ("old", "checkpoint"))
    assert datasets_in(old) == datasets_in(new)


def test_another_kind_or_an_earlier_end_is_refused(whorl):
    whorl(*HYDRO, "--resume")
    assert 'kind was "hydro" and is "mhd".' in whorl(*MHD, "--resume", status=2).stderr
    assert "has taken 60 already" in whorl(*HYDRO, "--resume", "--steps", 5, status=2).stderr


def test_a_newer_format_is_refused(whorl):
    whorl(*HYDRO, "--resume")
    path = whorl.folder / "checkpoint.h5"
    old = path.read_bytes()
    with h5py.File(path, "r+") as file:
        file.attrs.modify("whorlCheckpointFormat", 2)
    body = path.read_bytes()[512:]
    seal = old[:512].replace(b"%08x" % zlib.crc32(old[512:]), b"%08x" % zlib.crc32(body))
    path.write_bytes(seal + body)
    assert re.search("format.* 2", whorl(*HYDRO, "--resume", status=2).stderr)


def test_a_full_disk_ends_the_run_and_leaves_the_last_checkpoint(whorl):
    run = (*HYDRO, "visit_frequency=0", "--resume", "--checkpoint-every", 10)
    whorl(*run, "--steps", 10)
    good = (whorl.folder / "checkpoint.h5").read_bytes()
    result = whorl.json(*run, status=1, preexec_fn=file_size_limit(len(good) // 2))
    assert result["status"] == "write_failed"
    assert [path.read_bytes() for path in whorl.folder.glob("checkpoint*")] == [good]
    assert whorl.json(*run)["steps"] == 60


@pytest.mark.parametrize("first", [(), ("--resume",)])
@pytest.mark.parametrize("second", [(), ("--resume",)])
def test_a_second_run_in_one_folder_is_refused(whorl, first, second):
    report = whorl.folder / "clover.out"
    with started(
        whorl, *ENDLESS, *first, "--save", "s*.png", "--every", 10**9, stdout=subprocess.DEVNULL
    ):
        wait_for(whorl.folder / "s0.png")
        assert "another run" in whorl(*HYDRO, *second, status=2).stderr
        whorl(*MHD, *second, status=2 if first or second else 0)
    assert report.read_text().count("Starting the calculation") == 1
    assert "Clover is finishing" not in report.read_text()


def test_a_run_without_resume_tells_of_the_checkpoint(whorl):
    whorl(*HYDRO, "--resume")
    assert "--resume would go on" in whorl(*HYDRO).stderr
    assert "kept for checkpoints" in whorl(*HYDRO, "--save", "checkpoint.h5", status=2).stderr


def test_the_manual_s_job_script_requeues_itself_until_the_run_ends(whorl):
    manual = (Path(__file__).parents[2] / "docs/checkpoints.md").read_text()
    script = re.search(r"```bash\n(.*?)```", manual, re.DOTALL)[1]
    run = shlex.join(whorl.on(2).command(*HYDRO, "end_step=3", "--json"))
    script = script.replace("mpirun whorl run astaroth.conf", run).replace("23h45m", "1ms")
    script = 'scontrol() { echo "$@" >>calls; }\nSLURM_JOB_ID=7\n' + script
    statuses = []
    while len(statuses) < 4 and 0 not in statuses:
        job = subprocess.run(["bash", "-c", script], cwd=whorl.folder, capture_output=True)
        statuses.append(job.returncode)
    assert statuses in ([142, 0], [142, 142, 0])
    assert (whorl.folder / "calls").read_text() == "requeue 7\n" * (len(statuses) - 1)


def test_a_dump_keeps_its_frames_when_the_step_was_reset(whorl):
    script = "dump d all custom 10 a.dump id x; run 20; reset_timestep 1; run 20"
    run = command_for(whorl, MOVING_BED + script)
    whorl(*run, "--resume", "--steps", 22)
    whorl(*run, "--resume")
    assert (whorl.folder / "a.dump").read_text().count("TIMESTEP") == 5


def test_a_file_that_the_script_has_replaced_since_is_not_read_back(whorl):
    script = "print 'print a' file more; run 20; include more; print 'print b' file more"
    run = (*command_for(whorl, MOVING_BED + script), "--resume")
    whorl(*run, "--checkpoint-every", 15)
    (whorl.folder / "checkpoint.h5").unlink()
    assert "more has been replaced since" in whorl(*run, status=1).stderr


def test_a_changed_data_file_is_another_input(whorl):
    (whorl.folder / "from").mkdir()
    data = whorl.folder / "from/a.data"
    data.write_text(DATA)
    run = command_for(whorl, f"{SPHERES}read_data from/a.data; {PAIRS}run 9; write_data a.data")
    whorl(*run, "--resume", "--steps", 5)
    data.write_text(DATA.replace("0.5 3", "0.6 3"))
    assert "the checksum of a.data was" in whorl(*run, "--resume", status=2).stderr


def test_the_rows_of_a_later_run_are_not_cut_off(whorl):
    whorl(*MHD, "--resume")
    whorl(*MHD, "AC_nu_visc=0.05")
    both = (whorl.folder / "timeseries.ts").read_text()
    assert "another run has used this folder" in whorl(*MHD, "--resume").stderr
    assert (whorl.folder / "timeseries.ts").read_text() == both


def test_a_fresh_run_replaces_old_checkpoints_at_once(whorl):
    whorl(*MHD, "--resume")
    with started(whorl, *ENDLESS, "--checkpoint-every", "1h", stdout=subprocess.DEVNULL):
        wait_for(whorl.folder / "checkpoint.previous.h5")
        wait_for(whorl.folder / "checkpoint.h5")
        assert step_of(whorl.folder / "checkpoint.h5") == 0


def test_initial_may_be_spelt_otherwise_or_left_out_but_not_changed(whorl):
    whorl(*HYDRO, "--save", "a.h5", "--save", "b.h5", "--steps", 1)
    run = (*HYDRO, "--resume", "--out", "next")
    for initial in (["--initial", "a.h5"], ["--initial", whorl.folder / "a.h5"], []):
        whorl(*run, *initial)
    assert '--initial was "a.h5"' in whorl(*run, "--initial", "b.h5", status=2).stderr
