"""Spectra, profiles and histograms of a grid."""

import numpy as np
import pytest
from analyses import QUICKLY, curl, saved, shell_sums, table
from box import BOX
from cases import written

MHD = ("run", BOX, "AC_ngrid={18,13,16}", "LFORCING=1", *QUICKLY, "--save", "last.h5")
SPACINGS = (0.5, 0.625, 0.75)


@pytest.mark.parametrize("ranks", [1, 3])
def test_mhd_s_spectra_are_numpy_s_and_obey_parseval(whorl, ranks):
    names = ("kinetic", "magnetic", "kinetic_helicity", "magnetic_helicity", "rho", "flux=rho * u")
    whorl.on(ranks)(*MHD, *(f"--spectrum={name}" for name in names))
    fields = saved(whorl.folder / "last.h5")
    u, a = (np.array([fields[name + c] for c in "xyz"]) for name in ("uu", "a"))
    b, rho = curl(a, SPACINGS), np.exp(fields["lnrho"])[None]
    pairs = [(u / 2, u), (b / 3, b), (u, curl(u, SPACINGS)), (a, b), (rho, rho), (rho * u, rho * u)]
    for name, (one, other) in zip(names, pairs, strict=True):
        rows = table(whorl.folder, "spectrum_" + name.split("=")[0])
        size = np.sqrt((one**2).sum(axis=0).mean() * (other**2).sum(axis=0).mean())
        expected = shell_sums(one, other, (12, 8.125, 9))
        np.testing.assert_allclose(rows["power"], expected, rtol=1e-9, atol=1e-15 * size)
        assert rows["power"].sum() == pytest.approx((one * other).sum(axis=0).mean(), rel=1e-12)
        np.testing.assert_allclose(rows["k"], 2 * np.pi / 12 * np.arange(len(expected)), atol=1e-14)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("cells", [[45], [22, 35], [4, 4, 12]])
def test_a_spectrum_in_any_dimension(whorl, ranks, cells):
    case = f"""
    grid = {{ cells = {cells}, size = 3, order = 2 }}
    fields = {{ c = "scalar" }}
    time = {{ steps = 0, dt = 1 }}
    equations = {{ c = "0" }}
    initial = {{ c = "5 + noise(1)" }}
    """
    whorl.on(ranks)("run", written(whorl, case), *QUICKLY, "--spectrum", "c", "--save", "last.h5")
    c = saved(whorl.folder / "last.h5")["c"][None]
    power = table(whorl.folder, "spectrum_c")["power"]
    np.testing.assert_allclose(power, shell_sums(c, c, [3] * len(cells)), rtol=1e-12)
    assert power.sum() == pytest.approx((c**2).mean(), rel=1e-12)


@pytest.mark.parametrize("ranks", [1, 3])
def test_profiles_and_histograms_are_numpy_s(whorl, ranks):
    profiles = [f"--profile=by_{axes}={axes}:uux * rho" for axes in ("x", "z", "xz", "yz")]
    histograms = ["--histogram=uuy", "--histogram=-0.01:0.02:7:uuz", "--histogram=3:0 * uux"]
    whorl.on(ranks)(*MHD, *profiles, *histograms, "--every", 3)
    fields = saved(whorl.folder / "last.h5")

    def last(name, column):
        rows = table(whorl.folder, name)
        assert list(np.unique(rows["step"])) == [0, 3, 6, 7]
        assert (whorl.folder / f"{name}.png").exists()
        return rows[column][rows["step"] == 7]

    flux = fields["uux"] * np.exp(fields["lnrho"])
    for axes, others in {"x": (0, 1), "z": (1, 2), "xz": 1, "yz": 2}.items():
        means = last(f"profile_by_{axes}", "mean")
        np.testing.assert_allclose(means, flux.mean(axis=others).ravel(), atol=1e-16)
    assert list(last("profile_by_z", "z")) == list(0.75 * np.arange(16))
    for name, options in {"uuy": {"bins": 64}, "uuz": {"bins": 7, "range": (-0.01, 0.02)}}.items():
        counts, edges = np.histogram(fields[name], **options)
        assert list(last(f"histogram_{name}", "count")) == list(counts)
        np.testing.assert_allclose(last(f"histogram_{name}", "value"), (edges[1:] + edges[:-1]) / 2)
    assert list(last("histogram_3", "count")) == [0, flux.size, 0]


def test_values_that_are_not_finite_spoil_only_their_own_tables(whorl):
    bad = ("--spectrum=log(uux)", "--profile=z:log(uux)", "--histogram=log(uux)", "--spectrum=0")
    whorl(*MHD, *bad, "--find=log(uux) > -9", "--weight=log(uux)", "--every", 5)
    assert np.isnan(table(whorl.folder, "spectrum_1")["power"]).all()
    assert np.isnan(table(whorl.folder, "profile_1")["mean"]).all()
    assert not table(whorl.folder, "spectrum_2")["power"].any()


def test_walls_have_no_spectrum_and_a_network_no_analysis(whorl):
    refusal = whorl(*MHD, "z_boundary=walls", "--spectrum", "kinetic", status=2).stderr
    assert "has walls along z" in refusal
    network = BOX.with_name("faulty.cfg")
    assert "a network" in whorl("run", network, "--histogram", "x", status=2).stderr
