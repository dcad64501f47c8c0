"""Measurements have the same bytes on any ranks and devices, and after a checkpoint."""

import pytest
from devices import usable_devices
from outputs import DEVICE, MILL, answers_in, differing, files_in

DRAIN = ("run", MILL.with_name("drain.in"))


def check_same_files(whorl, *, same_machine):
    folders = (whorl.folder / name for name in ("one", "other"))
    assert differing(*(files_in(folder, same_machine=same_machine) for folder in folders)) == []


@pytest.mark.parametrize("ranks", [2, 5])
def test_on_several_ranks(whorl, ranks):
    one = whorl.json(*DRAIN, *DEVICE, "--out", "one")
    assert min(one["series"][name][-1] for name in ("f_out", "f_gate")) > 10
    assert answers_in(whorl.on(ranks).json(*DRAIN, *DEVICE, "--out", "other")) == answers_in(one)
    check_same_files(whorl, same_machine=False)


@pytest.mark.parametrize("device", usable_devices())
def test_on_every_device(whorl, device):
    whorl(*DRAIN, *DEVICE, "--out", "one")
    whorl(*DRAIN, "--device", device, "--threads", 2, "--out", "other")
    check_same_files(whorl, same_machine=False)


@pytest.mark.parametrize("step", [233, 240, 250, 280])
def test_what_follows_a_checkpoint_is_measured_once(whorl, step):
    whole = whorl.json(*DRAIN, *DEVICE, "--out", "one")
    whorl(*DRAIN, *DEVICE, "--out", "other", "--checkpoint-every", step)
    (whorl.folder / "other/checkpoint.h5").unlink()
    resumed = whorl.json(*DRAIN, *DEVICE, "--out", "other", "--resume")
    assert answers_in(resumed) == answers_in(whole)
    check_same_files(whorl, same_machine=True)


def test_a_run_goes_on_from_rank_to_rank(whorl):
    whorl(*DRAIN, *DEVICE, "--out", "one")
    for ranks, steps in ((1, 0), (3, 100), (2, 200), (1, 400)):
        whorl.on(ranks)(*DRAIN, *DEVICE, "--out", "other", "--steps", steps, "--resume")
    check_same_files(whorl, same_machine=False)
