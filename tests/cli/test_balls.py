"""whorl balls."""

import gzip

import numpy as np
import pytest

CPU = ("--device", "cpu", "--threads", 1)
TABLE = "r,x,y,vx,vy\n0.1,-0.5,0,2.5,0\n0.2,0.25,0.125,-1,0.5\n"


def saved(whorl, *arguments):
    whorl("balls", *arguments, *CPU, "--save", "end.csv")
    return (whorl.folder / "end.csv").read_text()


def rows(text):
    return np.loadtxt(text.splitlines(), delimiter=",", skiprows=1, ndmin=2)


def from_table(whorl, data, *arguments):
    (whorl.folder / "start.csv").write_bytes(data)
    return saved(whorl, "--initial", "start.csv", *arguments)


def test_three_balls_of_the_originals_sizes_are_the_default(whorl):
    text = saved(whorl, "--steps", 0)
    assert text.startswith("r,x,y,vx,vy\n")
    radii = rows(text)[:, 0]
    assert len(radii) == 3
    assert np.all((radii >= 0.05) & (radii <= 0.15))


@pytest.mark.parametrize("count", [1, 40, 1500, 4500])
def test_any_number_starts_apart_and_inside(whorl, count):
    r, x, y, _, _ = rows(saved(whorl, count, "--steps", 0)).T
    assert len(r) == count
    assert np.all(np.maximum(abs(x), abs(y)) + r <= 1)
    assert all(np.all(np.hypot(x[:n] - x[n], y[:n] - y[n]) > r[:n] + r[n]) for n in range(count))
    if count > 1000:
        assert np.pi * (r**2).sum() / 4 == pytest.approx(0.3, rel=0.05)


@pytest.mark.parametrize("seed", range(1, 7))
def test_a_few_large_balls_fit_whatever_the_seed(whorl, seed):
    a, b = rows(saved(whorl, 2, "--radius", 0.5, "--seed", seed, "--steps", 0))
    assert np.hypot(*(a - b)[1:3]) > 1


@pytest.mark.parametrize("gravity", [0, 9.81])
def test_inelastic_balls_that_start_overlapping_do_not_explode(whorl, gravity):
    table = b"r,x,y,vx,vy\n0.1,-0.05,0,0.1,0\n0.1,0.05,0,-0.1,0\n"
    options = ("--restitution", 0.9, "--gravity", gravity, "--steps", 3)
    left, right = rows(from_table(whorl, table, *options))
    assert right[1] - left[1] > 0.199
    assert 0 < right[3] < (0.5 if gravity else 0.1001)


def test_the_largest_ball_stays_in_the_box(whorl):
    ball = rows(from_table(whorl, b"r,x,y,vx,vy\n0.9,0,0,20,13\n", "--steps", 200))[0]
    assert max(abs(ball[1:3])) <= 0.1


def test_a_seed_gives_its_own_run_again(whorl):
    first, again, other = (saved(whorl, 50, "--steps", 20, "--seed", seed) for seed in (7, 7, 8))
    assert first == again != other


def test_a_long_series_is_thinned_and_keeps_its_energy(whorl):
    result = whorl.json("balls", 5, "--steps", 4099, *CPU)
    assert (result["kind"], result["steps"], result["particles"]) == ("balls", 4099, 5)
    series = result["series"]
    assert series["step"] == [*range(0, 4099, 2), 4099]
    assert series["energy"] == pytest.approx([series["energy"][0]] * 2051, rel=1e-11)
    assert series["collisions"][-1] > 0


def test_an_initial_table_falls_under_the_originals_gravity(whorl):
    ball = rows(from_table(whorl, b"r,x,y,vx,vy\n0.001,0,0,0,0\n", "--steps", 6))[0]
    assert ball == pytest.approx([0.001, 0, -9.81 * 0.1**2 / 2, 0, -0.981])


def test_the_originals_rule_turns_back_balls_that_part_and_ignores_their_masses(whorl):
    table = b"r,x,y,vx,vy\n0.1,-0.1,0,-0.6,0\n0.2,0.1,0,0.6,0\n"
    end = rows(from_table(whorl, table, "--steps", 1, "--model", "frames", "--gravity", 0))
    assert end[:, 1] == pytest.approx([-0.1, 0.2])
    assert end[:, 3] == pytest.approx([-0.6 + 2.4 * 8 / 9, 0.6 - 2.4 / 9])


def test_a_saved_state_starts_as_its_table_does(whorl):
    table = saved(whorl, 30, "--steps", 5, "--save", "state.h5")
    assert saved(whorl, "--initial", "state.h5", "--steps", 5) == from_table(
        whorl, table.encode(), "--steps", 5
    )


@pytest.mark.parametrize(
    "data",
    [
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace("\n", "\r").encode(),
        TABLE.strip().encode(),
        TABLE.replace(",", ";").replace(".", ",").encode(),
        TABLE.replace(",", "\t").upper().encode(),
        ("# " + TABLE.replace(",", " ")).encode(),
        (TABLE.replace(",", ", ") + "\n,,,,\n").encode(),
        b'"vy","name","r","x","y","vx"\n0,"a, b",0.1,-0.5,0,2.5\n0.5,c,0.2,0.25,0.125,-1\n',
        ("sep=,\nTwo balls\n" + TABLE + "# no more\n").encode(),
        ("2 balls\n# x, y in m; vx, vy in m/s\n" + TABLE + "  # no more\n").encode(),
        b"# r,x,y,vx,vy\n0.1 -0.5 0 2.5 0\n0.2 0.25 0.125 -1 0.5\n",
        b"# r x y vx vy\n0.1,-0.5,0,2.5,0\n0.2,0.25,0.125,-1,0.5\n",
        ('"Two balls\n' + TABLE).encode(),
        gzip.compress(TABLE.encode(), mtime=0),
    ],
)
def test_a_table_is_read_however_it_was_saved(whorl, data):
    assert np.array_equal(rows(from_table(whorl, data, "--steps", 0)), rows(TABLE))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("r,x,y,vx\n0.1,0,0,0\n", "start.csv:1: the heading must name the column vy"),
        ("Balls\nr,x,y,v_x,vy\n0.1,0,0,0,0\n", "start.csv:2: the heading must name the column vx"),
        (TABLE + '0.1,0,0,"1,250",0\n', "start.csv:4: vx is '1,250', but earlier numbers"),
        ('"' + TABLE, "the heading must name the column r"),
        (TABLE + "0.1,0,0,fast,0\n", "start.csv:4: vx is 'fast'"),
        (TABLE + "#N/A,0,0,0,0\n", "start.csv:4: r is '#N/A'"),
        ("0.1,0,0,0,0\n", "start.csv:1: the heading must name the column r"),
        (TABLE + "0.1,0,0,0\n", "start.csv:4: vy is ''"),
        (TABLE + "0,1,0,5,0,0\n", "start.csv:4: the row has 6 cells"),
        (TABLE + "0.1,12,0,0,0\n", "x is '12'; it must be a number from -1 to 1"),
        (TABLE + "0.9,0,0,0,0\n" * 2, "do not fit"),
        ("r,x,y,vx,vy\n0.98,0,0,20,3\n", "r is '0.98'; it must be a number from 1e-6 to 0.9"),
        ("r,x,y,vx,vy\n", "it has no ball"),
    ],
)
def test_a_bad_table_is_refused(whorl, table, message):
    (whorl.folder / "start.csv").write_text(table)
    assert message in whorl("balls", "--initial", "start.csv", "--steps", 1, status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([0], "N is '0'; it must be a whole number from 1 to 16777216"),
        (["many"], "N is 'many'"),
        ([500, "--radius", "0.1"], "500 of these radii do not fit: they would cover 393%"),
        ([90, "--radius", "0.1"], "do not fit"),
        (["--radius", "0.2:0.1"], "R or LOW:HIGH"),
        ([1, "--radius", "0.98"], "from 1e-6 to 0.9"),
        (["--restitution", "1.5"], "from 0 to 1"),
        (["--periodic", "z"], "x, y or all"),
        ([1, "--radius", "0.5", "--periodic", "x"], "touch another on two sides"),
        (["--model", "frame"], "did you mean frames?"),
        (["--model", "frames", "--periodic", "x"], "the original's rule has no"),
        ([20000, "--model", "frames"], "up to 16384"),
        ([5, "--initial", "start.csv"], "leave out N"),
    ],
)
def test_a_scene_that_cannot_be_is_refused(whorl, arguments, message):
    assert message in whorl("balls", *arguments, "--steps", 1, status=2).stderr


def test_a_ball_too_fast_for_its_size_ends_the_run(whorl):
    (whorl.folder / "start.csv").write_text("r,x,y,vx,vy\n1e-5,0,0,1e5,0\n")
    result = whorl.json("balls", "--initial", "start.csv", "--steps", 1, *CPU, status=1)
    assert result["status"] == "too_fast"
