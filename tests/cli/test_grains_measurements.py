"""Computes, references and averages. Numbers and texts are those of LAMMPS 29 Sep 2021."""

import re

import numpy as np
import pytest
from bed import lines_of, printed, result_of, run
from measured import DIGITS, HALVED_BED, dump_of, frames_in, last_row, tables_in, vectors_in

REDUCTIONS = (
    "compute k all ke/atom; compute r small erotate/sphere/atom; "
    "compute p all property/atom radius id omegax; "
    "variable e atom c_k+c_r+c_p[1]*c_thermo_temp; compute sum all reduce sum c_k; "
    "compute min small reduce min x c_p[*]; compute max all reduce max c_k c_p[2] replace 2 1; "
    "compute ave all reduce/region low ave v_e fz; compute sq small reduce sumsq vx c_p[3*]; "
    "compute avesq all reduce avesq c_r; compute t small temp/sphere; "
    "variable mixed equal c_ave[1]+c_k[7]+c_p[7][3]+c_sum; thermo_style custom c_sum c_min[*] "
    "c_max[*] c_ave[1*2] c_sq[*2] c_avesq c_thermo_temp[1] c_t[4] v_mixed; run 20"
)
AVERAGES = (
    "compute k all ke; compute v small reduce sum vx vy; compute at all reduce ave x y z; "
    "variable t equal 2*c_thermo_temp; fix a all ave/time 2 3 10 c_k v_t c_v[*] file a; "
    "fix b all ave/time 5 1 5 c_thermo_temp ave running start 12 file b title1 'one two'; "
    "fix c all ave/time 1 4 10 c_at c_at mode vector ave window 2 off 2 file c format ' %.8f'; "
    "fix d all ave/time 5 2 10 f_b c_k ave running overwrite file d; "
    "thermo_style custom f_a[*2] f_b f_c[3][1]; run 20; run 10"
)
PROFILE = (
    "compute layers all chunk/atom bin/1d z center 1.4 units box bound z 1 upper; "
    "fix p small ave/chunk 2 3 10 layers vx density/mass temp file p; "
    "thermo_style custom c_layers f_p[2][1] f_p[2][3] f_p[9][3]; run 20"
)


def test_reductions_of_attributes_computes_and_variables(whorl):
    expected = {
        "c_sum": 1.132992893,
        "c_min[1]": 0.4551216975,
        "c_min[2]": 0.45,
        "c_min[3]": 3,
        "c_min[4]": -1.034056791,
        "c_max[1]": 3.076747109,
        "c_max[2]": 20,
        "c_ave[1]": 1.441640151,
        "c_ave[2]": 2.963454111,
        "c_sq[1]": 0.6549280129,
        "c_sq[2]": 0.069648234,
        "c_avesq": 0.0002530774129,
        "c_thermo_temp[1]": 0.7432141754,
        "c_t[4]": 0.07416244466,
        "v_mixed": 75.59745629,
    }
    assert last_row(whorl, HALVED_BED + REDUCTIONS) == pytest.approx(expected, rel=1e-9)


def test_a_reduction_of_nothing(whorl):
    script = f"{HALVED_BED}group none empty; "
    script += "".join(f"compute {mode} none reduce {mode} x; " for mode in ("min", "max", "ave"))
    assert printed(whorl, script + "print '@$(c_min:%g) $(c_max:%g) $(c_ave)'") == [
        "1e+20 -1e+20 0"
    ]


def test_a_reduction_in_a_variable_takes_any_number_of_particles(whorl):
    script = (
        f"{HALVED_BED}replicate 12 12 12; variable one atom 1; compute n all reduce sum v_one; "
        "variable n equal c_n; print @$n"
    )
    assert printed(whorl, script) == [str(64 * 12**3)]


def test_computes_of_particles_in_a_dump_a_threshold_and_a_group(whorl):
    script = (
        f"{HALVED_BED}compute k small ke/atom; compute p all property/atom radius mass; "
        + dump_of("type vx vy vz c_k c_p[*]", 10)
        + dump_of("c_k", 10, name="fast")
        + "dump_modify fast thresh c_k > 1; run 10; variable fast atom c_k>1; "
        "group fast variable fast; print @$(count(fast))"
    )
    (count,) = printed(whorl, script)
    frame = frames_in(whorl.folder / "dump")[10]
    energies = (frame["type"] == 2) * frame["c_p[2]"] * (vectors_in(frame, "v") ** 2).sum(1) / 2
    assert frame["c_k"] == pytest.approx(energies, rel=1e-14)
    assert frames_in(whorl.folder / "fast")[10]["c_k"] == pytest.approx(energies[energies > 1])
    assert int(count) == (energies > 1).sum() > 0


def test_a_dump_follows_its_region_s_name(whorl):
    script = (
        f"{HALVED_BED}{dump_of('id', 1)}dump_modify dump region low; run 0; region low delete; "
        "region low block INF INF INF INF INF 1; run 1"
    )
    run(whorl, script)
    assert [len(frame["id"]) for frame in frames_in(whorl.folder / "dump").values()] == [32, 16]


def test_averages_in_time_have_lammps_steps_values_and_layout(whorl):
    expected = {
        "f_a[1]": 0.9241676366,
        "f_a[2]": 1.251782619,
        "f_b": 0.7317062732,
        "f_c[3][1]": 1.967604321,
    }
    assert last_row(whorl, HALVED_BED + AVERAGES) == pytest.approx(expected, rel=1e-9)
    texts = {
        "a": [
            "# Time-averaged data for fix a",
            "# TimeStep c_k v_t c_v[1] c_v[2]",
            "10 97.665 2.06698 3.43027 13.7077",
            "20 77.1542 1.63289 2.84932 11.5034",
            "30 59.1467 1.25178 3.41825 6.52852",
        ],
        "b": [
            "one two",
            "# TimeStep c_thermo_temp",
            "15 0.890713",
            "20 0.829016",
            "25 0.774732",
            "30 0.731706",
        ],
        "c": [
            "# Time-averaged data for fix c",
            "# TimeStep Number-of-rows",
            "# Row c_at c_at",
            "10 3",
            "1 1.96773631 1.96773640",
            "2 1.96773660 1.96773725",
            "3 1.96773614 1.96773576",
            "20 3",
            "1 1.96774828 1.96776700",
            "2 1.96776954 1.96783008",
            "3 1.96771510 1.96767751",
            "30 3",
            "1 1.96777567 1.96779021",
            "2 1.96797722 1.96823443",
            "3 1.96760432 1.96747610",
        ],
        "d": ["# Time-averaged data for fix d", "# TimeStep f_b c_k", "30 0.537694 78.9593"],
    }
    assert {name: (whorl.folder / name).read_text().splitlines() for name in texts} == texts


def test_an_average_begins_anew_when_the_step_is_reset(whorl):
    script = (
        f"{HALVED_BED}variable s equal step; fix a all ave/time 2 3 10 v_s file a; run 18; "
        "reset_timestep 3; run 17"
    )
    run(whorl, script)
    assert np.loadtxt(whorl.folder / "a").tolist() == [[10, 8], [10, 8], [20, 18]]


def test_fix_print_writes_at_the_start_of_each_run_and_at_its_steps(whorl):
    (whorl.folder / "more").write_text("old\n")
    script = (
        f"{HALVED_BED}variable s equal 2*step; fix p all print 4 '@$(step) $s' file p; "
        "fix q all print 6 $(0)a append more screen no title head; run 8; run 2; unfix p; run 2"
    )
    assert printed(whorl, script) == ["0 0", "4 8", "8 16", "8 16"]
    assert (whorl.folder / "p").read_text().startswith("# Fix print output for fix p\n@0 0\n@4 8\n")
    assert (whorl.folder / "more").read_text() == "old\nhead\n0a\n0a\n0a\n"


def test_a_profile_has_lammps_bins_values_and_layout(whorl):
    expected = {"c_layers": 4, "f_p[2][1]": 1.767736294, "f_p[2][3]": -0.1192637613, "f_p[9][3]": 0}
    assert last_row(whorl, HALVED_BED + PROFILE) == pytest.approx(expected, rel=1e-9)
    assert (whorl.folder / "p").read_text().splitlines() == [
        "# Chunk-averaged data for fix p and group small",
        "# Timestep Number-of-chunks Total-count",
        "# Chunk Coord1 Ncount vx density/mass temp",
        "10 4 31",
        "  1 0.367736 6 0.264833 0.211245 1.12534",
        "  2 1.76774 13.6667 -0.0276049 0.481168 1.29729",
        "  3 3.16774 11.3333 0.195753 0.399018 1.26969",
        "  4 4.56774 0 0 0 0",
        "20 4 31",
        "  1 0.367736 6 0.251756 0.211245 0.917306",
        "  2 1.76774 12 -0.119264 0.422489 1.24516",
        "  3 3.16774 13 0.213073 0.457697 0.982446",
        "  4 4.56774 0 0 0 0",
    ]


@pytest.mark.parametrize(
    ("chunks", "chunk_of", "volumes"),
    [
        ("type", lambda f, at: f["type"] - 1, 3 * [1]),
        (
            "bin/2d z lower 0.5 x lower 0.25 units reduced",
            lambda f, at: at[:, 2] // 0.5 * 4 + at[:, 0] // 0.25,
            8 * [1 / 8],
        ),
        (
            "bin/3d x lower 2 y 0 2 z upper 1 region low",
            lambda f, at: np.where(at[:, 2] < 0.525, at // [0.5, 0.5, 0.25] @ [8, 4, 1], -1),
            16 * [1 / 16],
        ),
        (
            "bin/cylinder y lower 1 0.5 0.5 0 0.6 2 units reduced",
            lambda f, at: np.hypot(at[:, 0] - 0.5, at[:, 2] - 0.5) > 0.3,
            [np.pi * 0.09, np.pi * 0.27],
        ),
        (
            "bin/sphere 0 0 0 0 2 2 pbc yes discard yes",
            lambda f, at: np.linalg.norm(at - np.round(at), axis=1) // 0.25,
            [np.pi / 48, 7 * np.pi / 48],
        ),
    ],
    ids=["type", "2d", "3d", "cylinder", "sphere"],
)
def test_chunks_and_their_three_norms(whorl, chunks, chunk_of, volumes):
    script = f"{HALVED_BED}compute c all chunk/atom {chunks}; {dump_of('type xs ys zs vx', 10)}"
    for norm in ("all", "sample", "none"):
        script += f"fix {norm} all ave/chunk 10 3 90 c vx density/number norm {norm} file {norm} "
        script += f"{DIGITS}; "
    volume = last_row(whorl, script + "thermo_style custom vol; run 90")["vol"]
    counts, sums = [], []
    for frame in map(frames_in(whorl.folder / "dump").get, (70, 80, 90)):
        places = chunk_of(frame, np.stack([frame[name] for name in ("xs", "ys", "zs")], axis=1))
        members = places == np.arange(len(volumes))[:, None]
        counts.append(members.sum(1))
        sums.append(members @ frame["vx"])
    counts, sums = np.array(counts), np.array(sums)
    speeds = {
        "all": sums.sum(0) / np.maximum(counts.sum(0), 1),
        "sample": (sums / np.maximum(counts, 1)).mean(0),
        "none": sums.mean(0),
    }
    for norm, speed in speeds.items():
        table = tables_in(whorl.folder / norm)[90]
        assert table[:, -2] == pytest.approx(speed, abs=1e-12)
        assert table[:, -1] == pytest.approx(counts.mean(0) / volumes / volume, rel=1e-12)


def test_bins_follow_a_box_that_grows_unless_an_average_holds_them(whorl):
    script = (
        f"boundary p p s; {HALVED_BED}velocity all ramp vz -3 3 z 0 4 units box; "
        "compute c all chunk/atom bin/1d z lower 1 units box; "
        "fix a all ave/chunk 100 1 100 c mass file a; "
        "fix b all ave/chunk 100 1 100 c mass ave running file b; run 500"
    )
    run(whorl, script)
    free, held = ([len(rows) for rows in tables_in(whorl.folder / name).values()] for name in "ab")
    assert free[-1] > free[0]
    assert held == 6 * [free[0]]


def test_measuring_changes_no_trajectory(whorl):
    end = "thermo_style custom ke press; run 200"
    plain = result_of(whorl, HALVED_BED + end)["series"]
    meters = (
        "compute c all chunk/atom type; fix a all ave/chunk 3 2 9 c fx; "
        "fix f all flow/region 1 low; "
        "group g dynamic all region low every 7; fix p all print 11 $(press) screen no; "
    )
    assert result_of(whorl, HALVED_BED + meters + end)["series"] == plain


def test_a_count_is_not_taken_for_zero_in_advance(whorl):
    script = (
        f"{HALVED_BED}fix out all evaporate 1 2 low 1; run 2; timestep $(1e-3/f_out); "
        "print @$(1/dt)"
    )
    assert printed(whorl, script) == ["4000"]


@pytest.mark.parametrize(
    ("commands", "cause"),
    [
        ("compute s all reduce sum vxx", r"'vxx' is not supported \(did you mean vx\?\)"),
        ("compute s all reduce sum c_thermo_temp", "each particle or contact is needed"),
        ("compute s all reduce sum v_nil", "no variable nil"),
        ("compute s all reduce/region high sum x", "no region high"),
        ("compute s all reduce max x y replace 3 1", "from 1 to 2"),
        ("compute k all ke/atom; thermo_style custom c_k; run 1", "offers c_k for each particle"),
        ("thermo_style custom c_thermo_temp[0]", "is no reference"),
        ("thermo_style custom c_thermo_temp[2*99999999999]", r"which c_thermo_temp\[7\] is not"),
        ("thermo_style custom f_move[*]", "the fix move offers nothing"),
        ("print $(c_thermo_temp[1][1][1])", "an operator must stand"),
        ("compute s all reduce sum x; variable a atom x; print $(c_s[1])", "offers the number c_s"),
        (
            "variable a atom 1; compute s all reduce sum v_a; variable a atom c_s; print $(c_s)",
            "itself",
        ),
        ("fix a all ave/time 3 2 10 c_thermo_temp", "multiple of Nevery"),
        ("fix a all ave/time 5 3 10 c_thermo_temp", "at least Nevery times Nrepeat"),
        ("fix a all ave/time 1 1 1 f_a", "offers nothing"),
        ("fix a all ave/time 1 1 1 c_thermo_temp format %s", "one conversion of a number"),
        ("fix a all ave/time 1 1 1 c_thermo_temp ave window 1e9", "20000000 at most"),
        ("fix a all ave/time 1 1 1 c_thermo_temp off 2", "there are 1 values"),
        ("fix move all ave/time 1 1 1 c_thermo_temp", "exists with the style nve/sphere"),
        (
            "compute k all ke; fix a all ave/time 9 1 9 c_k; uncompute k; run 1",
            "fix a: .*no compute k",
        ),
        ("variable a equal c_nil; fix a all ave/time 9 1 9 v_a; run 1", "fix a: .*no compute nil"),
        ("fix p all print 9 '$z'; run 1", "fix p: .*no variable z"),
        ("compute c all chunk/atom bin/1d x lower 1e-300", "from 1 to 1000000"),
        ("compute c all chunk/atom bin/2d x lower 1e-3 y lower 1e-3", "1.6e.07 bins"),
        ("compute c all chunk/atom bin/1d x lower 1 bound x 3 1", "from 1 to 1000000"),
        ("compute c all chunk/atom bin/2d x lower 1 x lower 1", "different axes"),
        ("fix a all ave/chunk 1 1 1 thermo_temp vx", "needs a compute chunk/atom"),
        ("fix e all evaporate 1 1 low 1; region low delete; run 1", "fix e: .*no region"),
        ("group g dynamic small; group h dynamic g", "must be static"),
        ("group g dynamic small; group small delete", "in use"),
        ("variable a atom c_nil; group g dynamic all var a; run 1", "no compute nil"),
        ("group g dynamic small; fix also g nve; run 1", "would both move"),
        ("compute k all ke/atom; dump d all local 1 d c_k", "each contact is needed"),
        ("compute f all pair/local p11; dump d all local 1 d c_f; run 1", "end at p10"),
        ("compute c all contact/atom; group g type 1; print $(c_c[1])", "'run 0' finds them"),
    ],
    ids=lambda text: text[-24:],
)
def test_a_wrong_measurement_is_refused_before_the_first_step(whorl, commands, cause):
    script = f"{HALVED_BED}run 1000000000; {commands}"
    error = run(whorl, script, status=2).stderr
    assert re.match(rf"in:{len(lines_of(script).splitlines())}: .*{cause}", error), error
    assert [path.name for path in whorl.folder.iterdir()] == ["in"]
