"""Structures and spectra as arrays."""

import numpy as np
from inputs import CONF, DECK
from scipy import ndimage

import whorl


def test_labels_and_tables_are_arrays(device):
    analysis = whorl.Analysis(find="density > 0.5", every=4, histograms="5:energy")
    simulation = whorl.load(DECK, steps=10, device=device, analysis=analysis)
    simulation.step(4)
    labels, count = ndimage.label(simulation.fields["density"] > 0.5)
    np.testing.assert_array_equal(simulation.fields["structure"], labels)
    tables = simulation.run().tables
    assert list(tables) == ["structures", "events", "histogram_energy"]
    assert list(tables["structures"]["step"]) == [0, 4, 8, 10] * count
    assert tables["events"]["event"].shape == (0,)
    assert tables["histogram_energy"]["count"].sum() == 4 * labels.size


def test_without_every_it_looks_at_the_end(device):
    simulation = whorl.load(CONF, device=device, analysis=whorl.Analysis(spectra=["uux"]))
    assert simulation.tables == {"spectrum_uux": {}}
    power = simulation.run().tables["spectrum_uux"]["power"]
    np.testing.assert_allclose(power.sum(), np.mean(simulation.fields["uux"] ** 2), rtol=1e-12)


def test_particles_have_their_structure(device):
    analysis = whorl.Analysis(find="x > 0", link_length=9)
    balls = whorl.balls(40, steps=3, device=device, analysis=analysis).run()
    chosen = balls.particles["position"][:, 0] > 0
    np.testing.assert_array_equal(balls.particles["structure"], chosen)
