"""Manufactured solutions: each has a source that makes it exact, so the rest is the error."""

import numpy as np
import pytest
from cases import solve


def observed_order(whorl, case, coarse, fine, *more):
    errors = [solve(whorl, case, one, *more)[0]["series"]["error"][-1] for one in (coarse, fine)]
    assert errors[1] > 1e-13
    return np.log2(errors[0] / errors[1])


# Derivatives of formulas in position alone are exact, so the source has no error of the grid's.
PERIODIC = """
grid = {{ cells = {cells}, size = "2 * pi" }}
parameters = {{ n = 16 }}
fields = {{ c = "scalar" }}
time = {{ steps = 4, dt = 1e-3 }}
definitions = {{ exact = "2 + sin({phase} - t)", v = "[1, 0.5, -0.3]" }}
initial = {{ c = "exact" }}
diagnostics = {{ error = "rms(c - exact)" }}
[equations]
c = "{rate} - ({exact_rate}) - cos({phase} - t)"
"""
RATE = "-advect(v, c^2) + 0.1 * laplace(c) + 0.05 * dot(v, dot(hessian(c), v))"


def periodic(dimensions, rate=RATE, exact_rate=None):
    return PERIODIC.format(
        cells=["n"] * dimensions,
        phase=" + ".join(["2 * x", "y", "z"][:dimensions]),
        rate=rate,
        exact_rate=exact_rate or rate.replace("(c", "(exact").replace(" c^", " exact^"),
    )


@pytest.mark.parametrize("order", [2, 4, 6, 8])
@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_each_order_in_space(whorl, dimensions, order):
    found = observed_order(whorl, periodic(dimensions), "n=24", "n=48", f"grid.order={order}")
    assert found == pytest.approx(order, abs=0.2)


@pytest.mark.parametrize(
    ("rate", "exact_rate", "order"),
    [
        ("-upwind(v, c)", "-advect(v, exact)", 5),
        ("hyper(c, 4) + hyper(c, 6)", "-(1 + 16 + 1 + 64) * (exact - 2)", 2),
        # A third derivative takes a hidden field.
        ("0.01 * ddx(laplace(c))", "0.01 * ddx(laplace(exact))", 6),
    ],
)
def test_the_other_operators(whorl, rate, exact_rate, order):
    case = periodic(2, rate, exact_rate)
    found = observed_order(whorl, case, "n=24", "n=48", f"time.dt={1e-7 if order == 2 else 1e-3}")
    assert found == pytest.approx(order, abs=0.2)


def test_a_stencil_of_the_user_s_own(whorl):
    one_sided = 'stencils = { slope = [[0, "1.5 / dx"], [-1, "-2 / dx"], [-2, "0.5 / dx"]] }'
    case = one_sided + periodic(1, "-slope(c)", "-ddx(exact)")
    assert observed_order(whorl, case, "n=24", "n=48") == pytest.approx(2, abs=0.1)


def test_third_order_in_time(whorl):
    case = """
    grid = { cells = [4], size = 1 }
    fields = { c = "scalar" }
    time = { end = 1 }
    definitions = { exact = "2 + sin(3 * t + x)" }
    equations = { c = "exact^2 - c^2 + 3 * cos(3 * t + x)" }
    initial = { c = "exact" }
    diagnostics = { error = "max(abs(c - exact))" }
    """
    found = observed_order(whorl, case, "time.dt=0.01", "time.dt=0.005")
    assert found == pytest.approx(3, abs=0.05)


WALLED = """
grid = {{ cells = {cells}, size = 1, order = 6 }}
parameters = {{ n = 8 }}
fields = {{ c = "scalar" }}
time = {{ end = 0.02, dt = "0.02 * spacing^2" }}
definitions = {{ shape = "{shape}", wobble = "{wobble}", exact = "shape + t * wobble" }}
equations = {{ c = "laplace(c) - laplace(exact) + wobble" }}
initial = {{ c = "exact" }}
boundaries = {{ c.{axis} = {sides} }}
diagnostics = {{ error = "max(abs(c - exact))" }}
"""


@pytest.mark.parametrize(("dimensions", "axis"), [(1, "x"), (2, "y"), (3, "y")])
@pytest.mark.parametrize(
    ("sides", "shape", "wobble", "order"),
    [
        ('[{ value = 1 }, { value = "exp(1)" }]', "exp(s)", "sin(pi * s)", 2),
        ('[{ gradient = 1 }, { gradient = "exp(1)" }]', "exp(s)", "cos(pi * s)", 2),
        ('"symmetric"', "cos(2 * pi * s)", "cos(pi * s)", 6),
        ('"antisymmetric"', "sin(2 * pi * s)", "sin(pi * s)", 6),
    ],
)
def test_each_boundary_s_order(whorl, dimensions, axis, sides, shape, wobble, order):
    cells = "[" + ", ".join('"n"' if name == axis else "4" for name in "xyz"[:dimensions]) + "]"
    shape, wobble = (text.replace("s)", f"{axis})") for text in (shape, wobble))
    case = WALLED.format(cells=cells, shape=shape, wobble=wobble, axis=axis, sides=sides)
    assert observed_order(whorl, case, "n=16", "n=32") == pytest.approx(order, abs=0.2)
