"""Structures, profiles and histograms of particles."""

import h5py
import numpy as np
import pytest
from analyses import QUICKLY, components, events, renumbered, saved, table
from outputs import MILL, differing, files_in

CRYSTAL = """
units lj
atom_style sphere
boundary p p p
comm_modify vel yes
lattice sc 1.0
region box block 0 9 0 8 0 7
create_box 1 box
create_atoms 1 box
set group all diameter 0.97
velocity all create 4 7
pair_style gran/{law}/history 2000 NULL 5 NULL 0.5 1
pair_coeff * *
timestep 1e-3
fix 1 all nve/sphere
run 20
"""


def crystal(whorl, law="hooke"):
    (whorl.folder / "in.crystal").write_text(CRYSTAL.format(law=law))
    return ("run", "in.crystal", *QUICKLY, "--save", "last.h5")


def expected_labels(chosen, is_linked):
    a, b = np.nonzero(is_linked & chosen & chosen[:, None])
    return renumbered(np.where(chosen, 1 + components(len(chosen), a, b), 0))


def distances_in(particles, box):
    places = np.stack([particles[f"position/{c}"] for c in "xyz"[: len(box)]], axis=1)
    offsets = places - places[:, None]
    return np.linalg.norm(offsets - box * np.round(offsets / box), axis=2)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(("law", "power"), [("hooke", 1), ("hertz", 1.5)])
def test_force_chains_are_the_components_of_strong_contacts(whorl, ranks, law, power):
    options = ("--find", "vx > -0.5 * rms(vx)", "--link", "force > 0.6 * mean(force)")
    result = whorl.on(ranks).json(*crystal(whorl, law), *options)
    grains, rows = saved(whorl.folder / "last.h5"), table(whorl.folder, "structures")
    chosen = grains["velocity/x"] > -0.5 * np.sqrt((grains["velocity/x"] ** 2).mean())
    overlaps = np.triu(0.97 - distances_in(grains, np.array([9, 8, 7])), 1).clip(0)
    forces = (overlaps * chosen * chosen[:, None]) ** power
    labels = expected_labels(chosen, forces > 0.6 * forces[forces > 0].mean())
    assert (grains["structure"] == labels).all()
    assert 50 < result["structures"] == labels.max() < chosen.sum() - 20
    np.testing.assert_allclose(rows["mass"], np.bincount(labels, grains["mass"])[1:])
    assert rows["peak"].max() == grains["velocity/x"].max()


def test_the_force_has_the_law_s_stiffness(whorl):
    whorl(*crystal(whorl, "hertz"), "--find", "id > 0", "--link", "force > 3")
    grains = saved(whorl.folder / "last.h5")
    overlaps = np.triu(0.97 - distances_in(grains, np.array([9, 8, 7])), 1).clip(0)
    labels = expected_labels(grains["id"] > 0, 2000 * overlaps * np.sqrt(overlaps * 0.97 / 4) > 3)
    assert (grains["structure"] == labels).all()
    assert 1 < labels.max() < len(labels)


def test_measures_across_periodic_faces(whorl):
    column = "norm([mod(x + 4, 9) - 4, y - 3]) < 1.2"
    whorl(*crystal(whorl), "--find", column, "--link-length", 1.25)
    rows = {name: values.item() for name, values in table(whorl.folder, "structures").items()}
    assert (rows["size"], rows["spans_x"], rows["spans_z"], rows["extent_z"]) == (35, 0, 1, 7)
    assert ((rows["x"] + 4) % 9 - 4, rows["y"]) == pytest.approx((0, 3), abs=0.03)
    assert rows["extent_x"] == pytest.approx(3.05, abs=0.1)


def test_balls_are_linked_by_distance(whorl):
    run = ("balls", 300, "--periodic", "all", "--steps", 5, *QUICKLY[:4], "--save", "last.h5")
    whorl(*run, "--find", "r < mean(radius)", "--link-length", 0.12)
    balls = saved(whorl.folder / "last.h5")
    small = balls["radius"] < balls["radius"].mean()
    labels = expected_labels(small, distances_in(balls, np.array([2, 2])) <= 0.12)
    assert (balls["structure"] == labels).all()


def test_two_balls_meet_and_part(whorl):
    (whorl.folder / "two.csv").write_text("r,x,y,vx,vy\n0.1,-0.5,0,1,0\n0.1,0.5,0,-1,0\n")
    run = ("balls", "--initial", "two.csv", "--gravity", 0, "--steps", 50, *QUICKLY[:4])
    whorl(*run, "--find", "r > 0", "--link-length", 0.3, "--every", 2)
    assert events(whorl.folder) == [("merger", 1, 2), ("split", 3, 1)]


def test_profiles_and_histograms_are_numpy_s(whorl):
    whorl.on(3)(
        "run", MILL, *QUICKLY, "--save", "last.h5", "--profile=z:vx", "--histogram=9:norm(velocity)"
    )
    grains = saved(whorl.folder / "last.h5")
    speeds = np.sqrt(sum(grains[f"velocity/{c}"] ** 2 for c in "xyz"))
    assert list(table(whorl.folder, "histogram_1")["count"]) == list(np.histogram(speeds, 9)[0])
    with h5py.File(whorl.folder / "last.h5") as file:
        (step,) = file["data"].values()
        box = [step["particles/grains"].attrs[name][2] for name in ("whorlBoxLow", "whorlBoxHigh")]
    sums, counts = (
        np.histogram(grains["position/z"], 64, box, weights=weights)[0]
        for weights in (grains["velocity/x"], None)
    )
    means = table(whorl.folder, "profile_vx")["mean"]
    assert (np.isnan(means) == (counts == 0)).all()
    np.testing.assert_allclose(means[counts > 0], sums[counts > 0] / counts[counts > 0])


def test_identities_survive_a_resume_and_come_again_from_saved_states(whorl):
    asked = ("--find", "id > 0", "--link", "force > mean(force)", "--histogram", "vz")
    run = (*crystal(whorl), *asked, "--every", 5, "--save", "s*.h5", "--save", "last.png")
    whorl(*run, "--out", "whole")
    for ranks, steps in [(3, 7), (1, 10), (2, 20)]:
        whorl.on(ranks)(*run, "--out", "parts", "--resume", "--steps", steps)
    whorl("analyse", "whole/s*.h5", *asked, "--out", "after")
    whole, parts, after = (files_in(whorl.folder / name) for name in ("whole", "parts", "after"))
    assert len(events(whorl.folder / "whole")) > 50
    saved_at_an_earlier_end = {"s7.h5", "s7.xdmf"}
    assert set(differing(whole, parts)) - {"log.lammps"} == saved_at_an_earlier_end
    assert differing(after, {name: whole[name] for name in after}) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--find", "ddx(vx) > 0"), "particles have no derivatives"),
        (("--find", "speed > 0"), "unknown name speed"),
        (("--find", "id > 0", "--link", "vx > 0"), "unknown name vx"),
        (("--find", "id > 0", "--connectivity", 6), "is for cells"),
        (("--spectrum", "vx"), "needs a grid"),
        (("--histogram", "velocity"), "must be a scalar"),
    ],
)
def test_a_bad_analysis_is_refused_before_anything_is_written(whorl, arguments, cause):
    assert cause in whorl("run", MILL, *arguments, *QUICKLY, status=2).stderr
    assert not list(whorl.folder.iterdir())
