"""Variables, formulas and loops. The expected values are what LAMMPS 29 Sep 2021 printed."""

import pytest
from bed import BED, MOVING_BED, ON_ONE_CORE, lines_of, printed, result_of, run


def values_of(whorl, formulas, before="units lj; "):
    script = before + "; ".join(f'print "@$({formula})"' for formula in formulas)
    return dict(zip(formulas, map(float, printed(whorl, script)), strict=True))


def test_operators_bind_and_round_as_in_lammps(whorl):
    expected = {
        "-2^2": 4,
        "2^3^2": 64,
        "2^-1": 0.5,
        "2 + 3 * 4": 14,
        "8/2/2": 2,
        "-7%3": -1,
        "1e3+.5": 1000.5,
        "!0+1": 2,
        "1<2==1": 1,
        "1||0&&0": 1,
        "1|^1": 0,
        "on+yes+true": 3,
        "ceil(1.2)*floor(-1.2)": -4,
        "round(2.5)": 3,
        "round(-2.5)": -2,
    }
    assert values_of(whorl, expected) == expected


def test_formulas_see_the_particles(whorl):
    expected = {
        "count(small)": 31,
        "count(all,r)": 8,
        "mass(small)": 23.66561746,
        "xcm(small,x)": 1.951867453,
        "vcm(small,y,r)": 0.6078700071,
        "bound(small,zmax)": 3.443538514,
        "ke(small)": 58.50026921,
        "x[5]+vy[7]": -0.9193012692,
        "v_a[6]": 1.47580222,
        "random(0,1,17)": 0.5280222297,
        "normal(1,2,17)": 3.679211503,
        "xlat": 0.9838681468,
    }
    before = BED + "region r sphere 2 2 2 1.5; variable a atom x*gmask(all)+rmask(r); "
    assert values_of(whorl, expected, before) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ('variable a equal 1/3; print "@$a"', "0.333333333333333"),
        ('print "@$(0.1) $(1/3:%.3f) $(5:%.1f%%)"', "0.10000000000000000555 0.333 5.0%"),
        ('variable a equal 1/3; variable b format a %.2f; print "@$b"', "0.33"),
        ('variable a loop 8 11 pad; print "@$a"', "08"),
        ('variable a index 1; variable a index 2; print "@$a"', "1"),
        ('variable a equal 1; variable a equal ${a}+1; print "@$a"', "2"),
        ('variable a string x; variable b string "$a y"; print "@$b"', "x y"),
        ("print &;   '@a # b' # c", "a # b"),
    ],
)
def test_substitution(whorl, script, text):
    assert printed(whorl, script) == [text]


def test_loops_nest_and_branch(whorl):
    script = """variable a loop 3
        label outer
        variable b index x y
        label inner
        if "$a == 2 && $b == x" then "print @two" "print @more" &
           elif "$a > 2" "jump SELF done" else "print @$a$b"
        next b
        jump SELF inner
        next a
        jump SELF outer
        label done
        print @$a"""
    assert printed(whorl, script) == ["1x", "1y", "two", "more", "2y", "3"]


def test_a_loop_may_wait_for_a_result(whorl):
    script = MOVING_BED + 'label more; run 10; if "$(temp) > 0.7" then "jump SELF more"'
    temperatures = result_of(whorl, script)["series"]["temp"]
    assert len(temperatures) > 2
    assert temperatures[-1] <= 0.7 < min(temperatures[:-1])


def test_include_returns_and_jump_does_not(whorl):
    folder = whorl.folder / "case"
    folder.mkdir()
    (folder / "in").write_text(lines_of("include part; print @$z; jump last; print @never"))
    (folder / "part").write_text("variable z equal 4")
    (folder / "last").write_text("print @last")
    assert whorl("run", "case/in", *ON_ONE_CORE).stdout.splitlines()[:-1] == ["@4", "@last"]


def test_the_command_line_overrides_an_index(whorl):
    script = "variable a index 1 2; print @$a"
    assert printed(whorl, script, "a=7") == ["7"]
    assert "never uses the variable b" in run(whorl, script, "b=7").stderr


def test_clear_forgets_all_but_the_variables(whorl):
    script = f"variable n index 20; {MOVING_BED}run $n; clear; {MOVING_BED}run $n"
    result = result_of(whorl, script)
    assert (result["steps"], result["series"]["step"]) == (40, [0, 20, 0, 20])
    assert result["series"]["press"][:2] == result["series"]["press"][2:]


def test_print_and_log_write_their_files(whorl):
    script = "print one file a; log b; print two append a screen no; print three; log none; print 4"
    assert run(whorl, script).stdout.splitlines()[:-1] == ["one", "three", "4"]
    assert (whorl.folder / "a").read_text() == "one\ntwo\n"
    assert "\none\n" in (whorl.folder / "log.lammps").read_text()
    assert (whorl.folder / "b").read_text().endswith("print three\nthree\nlog none\n")


def test_quit_ends_a_script(whorl):
    assert printed(whorl, "print @1; quit; print @2") == ["1"]
    assert result_of(whorl, "quit 3", status=1)["status"] == "quit_3"


def test_commands_for_lammps_own_parallelism_change_nothing(whorl):
    before = "processors * * 1; newton off; package omp 4; suffix omp; comm_style tiled; "
    after = "neighbor 0.01 multi; neigh_modify every 50 check no; fix b all balance 10 1.1 rcb; "
    plain = result_of(whorl, MOVING_BED + "run 100")
    assert result_of(whorl, before + MOVING_BED + after + "run 100")["series"] == plain["series"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("\n", "\r\n"), ("\n", "\r"), (" ", "\t"), (" ", "\u00a0"), ("&", "&  "), ("-", "\u2212")],
)
def test_a_script_may_come_from_any_editor(whorl, old, new):
    text = '\ufeffvariable a &\n equal -2 # minus\n\nprint "@$a"'
    (whorl.folder / "in").write_bytes(text.replace(old, new).encode())
    assert whorl("run", "in", *ON_ONE_CORE).stdout.startswith("@-2\n")
