"""Each example against theory."""

import h5py
import numpy as np
import pytest
from box import BOX
from cases import EXAMPLES, centres, solve


def example(whorl, name, *arguments):
    result, fields = solve(whorl, EXAMPLES / f"{name}.toml", *arguments)
    return {key: np.array(column) for key, column in result["series"].items()}, fields


def test_heat_follows_its_fourier_series(whorl):
    _, fields = example(whorl, "heat", "grid.cells=[64,64]")
    x = y = centres(64, 1)
    n = np.arange(1, 200, 2)[:, None]
    across = 4 / (np.pi * n) * np.sin(np.pi * n * x)
    up = np.sinh(np.pi * n * y) / np.sinh(np.pi * n)
    for m in range(1, 12):
        weight = 2 * m * (-1) ** (m + 1) / (np.pi * (m**2 + n**2))
        up -= weight * np.sin(np.pi * m * y) * np.exp(-(np.pi**2) * (m**2 + n**2) * 0.1)
    # The top corners are singular.
    assert np.abs(fields["T"] - up.T @ across)[:48].max() < 3e-4


def test_waves_are_the_sum_of_the_pond_s_modes(whorl):
    series, fields = example(whorl, "waves", "grid.cells=[128,128]", "width=0.1")
    x = centres(128, 2, -1)
    k = np.pi / 2 * np.arange(128)
    modes = np.cos(np.outer(x + 1, k))
    start = np.exp(-((x - 0.3) ** 2 + (x[:, None] - 0.2) ** 2) / 0.02)
    amplitudes = np.linalg.solve(modes, np.linalg.solve(modes, start).T).T
    exact = modes @ (amplitudes * np.cos(1.2 * np.hypot(k, k[:, None]))) @ modes.T
    assert np.abs(fields["h"] - exact).max() < 1e-4
    assert series["energy"] == pytest.approx(np.pi / 2, rel=1e-3)


def test_burgers_follows_cole_and_hopf(whorl):
    _, fields = example(whorl, "burgers")
    x, nu, t = centres(512, 2 * np.pi)[:, None], 0.05, 2
    way = np.linspace(-6, 6, 4001)
    weight = np.exp(np.cos(x - way) / (2 * nu) - way**2 / (4 * nu * t))
    assert np.abs(fields["u"] - (weight * way / t).sum(axis=1) / weight.sum(axis=1)).max() < 1e-6


def test_gray_scott_s_ripples_grow_at_turing_s_rate(whorl):
    feed, kill, spacing, wavenumber = 0.04, 0.0598, 2.5 / 256, 2 * np.pi * 24 / 2.5
    u = (1 - np.sqrt(1 - 4 * (feed + kill) ** 2 / feed)) / 2
    v = (feed + kill) / u
    laplacian = -((2 / spacing * np.sin(wavenumber * spacing / 2)) ** 2)
    jacobian = [
        [2e-5 * laplacian - v**2 - feed, -2 * u * v],
        [v**2, 1e-5 * laplacian + 2 * u * v - feed - kill],
    ]
    rates, modes = np.linalg.eig(jacobian)
    rate, mode = rates.max(), modes[:, rates.argmax()].real
    assert rate.real > 0 == rate.imag
    ripple = f"1e-7 * cos({wavenumber} * x)"
    start = [f"initial.u={u} + {mode[0]} * {ripple}", f"initial.v={v} + {mode[1]} * {ripple}"]
    _, fields = example(whorl, "gray_scott", f"feed={feed}", f"kill={kill}", *start, "time.end=100")
    growth = fields["v"].std() / (1e-7 * abs(mode[1]) / np.sqrt(2))
    assert np.log(growth) / 100 == pytest.approx(rate, rel=1e-4)


def test_cahn_hilliard_conserves_and_relaxes_to_a_tanh(whorl):
    small = ("grid.cells=[64,64]", "grid.size=64", "time.end=100", "time.report_every=200")
    series, _ = example(whorl, "cahn_hilliard", *small)
    assert np.ptp(series["amount"]) < 1e-14
    assert (np.diff(series["free_energy"]) < 0).all()

    strip = ("grid.cells=[128,4]", "grid.size=[32,4]", "time.end=40", "time.dt=5e-4")
    series, _ = example(whorl, "cahn_hilliard", *strip, "initial.c=tanh(8 - abs(x - 16))")
    tension = 2 * np.sqrt(2) / 3
    assert series["free_energy"][-1] == pytest.approx(2 * 4 * tension, rel=2e-3)


def test_shallow_water_adjusts_as_linear_theory_says(whorl):
    series, fields = example(whorl, "shallow_water", "mound=1e-6", "nu=0")
    x = centres(256, 20, -10)
    k = 2 * np.pi * np.fft.fftfreq(256, 20 / 256)
    k2 = k**2 + k[:, None] ** 2
    mound = np.exp(-(x**2 + x[:, None] ** 2))
    exact = np.fft.ifft2(np.fft.fft2(mound) * (1 + k2 * np.cos(7 * np.sqrt(1 + k2))) / (1 + k2))
    assert np.abs((fields["h"] - 1) / 1e-6 - exact.real).max() < 2e-4
    assert np.abs((fields["potential_vorticity"] - 1) / 1e-6 + mound).max() < 2e-4
    assert np.ptp(series["volume"]) < 1e-11


def test_taylor_green_follows_its_series_in_time(whorl):
    """Taylor and Green's enstrophy is 3/8 (1 - 6 t / Re + (5/48 + 18 / Re^2) t^2 - ...)."""
    t, reynolds = 0.5, 400
    series, _ = example(
        whorl, "taylor_green", "grid.cells=[24,24,24]", f"time.end={t}", "mach=0.03"
    )
    growth = 1 - 6 * t / reynolds + 5 / 48 * t**2 - 5 / (3 * reynolds) * t**3 + 25 / 3168 * t**4
    assert series["kinetic_energy"][0] == pytest.approx(1 / 8)
    assert series["dissipation"][-1] == pytest.approx(0.75 / reynolds * growth, rel=5e-4)


def test_mhd_in_the_language_is_the_built_in_one(whorl):
    names = {"lnrho": "lnrho", "s": "entropy"}
    names |= {f"u{c}": f"uu{c}" for c in "xyz"} | {f"A{c}": f"a{c}" for c in "xyz"}
    random = np.random.default_rng(3)
    with h5py.File(whorl.folder / "start.h5", "w") as file:
        for ours, theirs in names.items():
            file[ours] = random.uniform(-0.2, 0.2, (8, 10, 12))
            if theirs != ours:
                file[theirs] = file[ours][...]
    both = ("--initial", "start.h5", "--steps", 20)
    _, built_in = solve(whorl, BOX, "LENTROPY=1", "fixed_dt=0.02", "AC_lnrho0=0.1", *both)
    constants = "nu=0.02 zeta=0.01 eta=0.03 K=0.002 mu0=1.5 cs=1 cp=2.5 gamma=1.4 lnrho0=0.1 lnT0=0"
    grid = ("grid.cells=[12,10,8]", "grid.size=[6,6.25,6]", "time.dt=0.02")
    _, fields = example(whorl, "mhd", *constants.split(), *grid, *both)
    for ours, theirs in names.items():
        assert np.abs(fields[ours] - built_in[theirs]).max() < 1e-12 * np.abs(fields[ours]).max()
