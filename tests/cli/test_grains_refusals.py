"""Bad scripts and data files, and runs that break down."""

import re

import pytest
from bed import BED, BOX, DATA, LAW, MOVING_BED, PAIRS, SPHERES, lines_of, printed, result_of, run

AFTER_A_LONG_RUN = MOVING_BED + "run 1000000000; "


def check_refusal(whorl, script, cause):
    """Its last line is the bad one."""
    error = run(whorl, script, status=2).stderr
    assert re.match(rf"in:{len(lines_of(script).splitlines())}: .*{cause}", error), error
    assert [path.name for path in whorl.folder.iterdir()] == ["in"]


@pytest.mark.parametrize(
    ("commands", "cause"),
    [
        ("rnu 5", r"'rnu' is not supported \(did you mean run\?\); use atom_modify"),
        ("pair_style lj/cut 2.5", "'lj/cut' is not supported; use gran/hooke"),
        (f"fix w all wall/gran/region {LAW} region bin", "there is no region bin"),
        ("region r sphere 0 0 0 1 rotate v_a 0 0 0 0 0 0", "the axis is zero"),
        ("fix drag all viscous 1 scale 2 3", "'scale' is not supported"),
        ("shell mkdir a", "may not start programs"),
        ("timestep 1,5", "decimal point"),
        ("unfix mvoe", "no fix mvoe"),
        ("dump d smal atom 5 d", "no group smal"),
        ("dump d all atom 5 d.gz", "plain text"),
        ("set type 4 diameter 2", "no type 4"),
        ("include missing", "no file missing"),
        ("jump SELF nowhere", "no label nowhere"),
        ("units si", "before the box"),
        ("thermo_modify format float %s", "one conversion of a number"),
        ("thermo_style custom c_x; run 1", "no compute x"),
        ("fix again all nve; run 1", "move and again would both move"),
        (f"fix w all wall/gran {LAW} zplane 0 NULL", "periodic direction"),
        ("variable g equal ke; fix g all gravity v_g chute 0; run 1", "not on ke"),
        ("variable a equal 1/0; print $a", "/ gives inf"),
        ('print "a', "left open"),
        # These follow or hold something that only the run can tell.
        ('print "$(ke) ${nope}"', "no variable nope"),
        ('print "$(x[1]) $(count(al))"', "no group al"),
        ("write_dump all custom d id v_nope", "no variable nope"),
        ("variable a atom x+nope; set group all vx v_a", "'nope' is not supported"),
        ("fix drag all vicsous $(temp)", "'vicsous' is not supported"),
        ('if "$(temp) > 1" then "shell ls"', "may not start programs"),
        ('if "$(temp) > 1" then "run 1"; rnu ${a}', "'rnu' is not supported"),
        ('timestep $(1e-3/temp); print "$(ke)" fiel a', "'fiel' is not supported"),
    ],
)
def test_a_fault_after_a_run_is_found_before_it(whorl, commands, cause):
    check_refusal(whorl, AFTER_A_LONG_RUN + commands, cause)


@pytest.mark.parametrize(
    "commands",
    [
        "timestep $(1e-3*temp); run 1",
        "variable a equal 1/ke; print $a",
        'if "$(atoms) > 0" then "group g type 1" "variable a index 2"; set group g type $a',
        "create_atoms 1 random $(atoms-63) 1 NULL",
    ],
)
def test_what_depends_on_a_run_is_not_refused_in_advance(whorl, commands):
    assert printed(whorl, f"{MOVING_BED}run 5; {commands}; print @done") == ["done"]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("units real", "use lj, si"),
        ("units lj; run 5", "no box yet"),
        ("region b block 0 1 0 1 0 1; create_box 1 b", "atom_style sphere"),
        (f"{BED}set group all diameter 2.5; {PAIRS}run 1", "could touch on both sides"),
        (f"{BED}replicate 1000 1000 1000", "too many"),
        ("include in", "nested 16 deep"),
        ("variable a equal v_a; print $a", "refers to itself"),
        ("variable a equal " + 70 * "(" + "1" + 70 * ")", "nested 64 deep"),
    ],
    ids=lambda text: text[-20:],
)
def test_an_impossible_set_up_is_refused(whorl, script, cause):
    check_refusal(whorl, script, cause)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("label a; jump SELF a", "without a step"),
        ("variable a string x; label b; variable a string $a$a; jump SELF b", "letters at most"),
    ],
)
def test_a_loop_without_end_is_refused(whorl, script, cause):
    assert cause in run(whorl, script, status=2).stderr


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("write_data in", 2, "would overwrite the input"),
        ("write_data folder", 2, "is a folder"),
        ("write_data in/bed.data", 1, "cannot write into this folder"),
    ],
)
def test_a_file_that_cannot_be_written_is_found_before_the_run(whorl, command, status, cause):
    (whorl.folder / "folder").mkdir()
    assert cause in run(whorl, AFTER_A_LONG_RUN + command, status=status).stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3 atoms", "4 atoms", "a.data:9: Atoms has 3 lines, but the header says 4"),
        ("3 atoms", "2 atoms", "a.data:9: Atoms has 3 lines, but the header says 2"),
        ("3 1 0 2", "5 1 0 2", "a.data:13: the id 5 is that of line 11 too"),
        ("3 1 0 2", "3 3 0 2", "a.data:13: the type is '3'"),
        ("0.5 3 5", "0,5 3 5", "a.data:12: the diameter is '0,5'"),
        (" -1 0 0", "", "a.data:13: this atom has 7 numbers"),
        ("3 0 0 1", "4 0 0 1", "a.data:18: no atom has the id 4"),
        ("3 0 0 1", "2 0 0 1", "a.data:18: a second velocity for the id 2"),
        ("5 1 0 0 0 0 1\n", "", "a.data:15: Velocities has 2 lines"),
        ("# sphere", "# atomic", "a.data:9: these atoms have the style atomic"),
        ("Velocities", "Masses", "a.data:15: 'Masses' is not supported"),
        ("zhi\n", "zhi\n1 0 0 xy xz yz\n", "a.data:8: '1 0 0 xy xz yz' is not supported"),
        ("0 4 zlo", "0 2.5 zlo", "in:4: particle 3 is at z = 3, outside the box"),
    ],
)
def test_a_bad_data_file_names_its_line(whorl, old, new, message):
    (whorl.folder / "a.data").write_text(DATA.replace(old, new))
    done = run(whorl, f"boundary p p f; {SPHERES}read_data a.data", status=2)
    assert done.stderr.startswith(message)


def test_a_lost_particle_is_named_with_its_step(whorl):
    script = (
        f"boundary p p f; {BOX}{PAIRS}create_atoms 1 single 1 1 1; "
        "create_atoms 1 single 3 3 1.005; set atom 2 vz -10; fix move all nve/sphere; "
        "thermo_modify lost {}; run 200"
    )
    message = "step 116: particle 2 is lost"
    result = result_of(whorl, script.format("error"), "--save", "end.h5", status=1)
    assert (result["status"], result["steps"]) == ("lost_particles", 116)
    assert message in result["error"]
    assert not (whorl.folder / "end.h5").exists()
    assert message in run(whorl, script.format("warn")).stderr
    assert result_of(whorl, script.format("ignore"))["particles"] == 1


def test_a_breakdown_is_named_with_its_step(whorl):
    twins = "create_atoms 1 single 1 1 1; create_atoms 1 single 1 1 1; "
    done = run(whorl, f"{BOX}{PAIRS}{twins}fix move all nve/sphere; run 5", status=1)
    assert re.search("step 0: the motion of particle [12] is no longer finite", done.stderr)


def test_a_step_that_is_too_long_draws_a_warning(whorl):
    """The lightest two collide in pi sqrt(m / 2 kn) = 0.0359."""
    assert run(whorl, MOVING_BED + "timestep 0.0035; run 0").stderr == ""
    assert "lasts 8.9 steps" in run(whorl, MOVING_BED + "timestep 0.004; run 0").stderr
