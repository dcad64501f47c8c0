"""Reading, assigning and sharing a simulation's arrays."""

import gc

import h5py
import numpy as np
import pytest
from inputs import CONF, DECK, GAS, MESH, STARTS, arrays_of

import whorl

CHANGED = {"hydro": "xvel", "mhd": "uux", "grains": "velocity", "balls": "velocity"}
SHARED = {"hydro": "density", "mhd": "uuy", "grains": "position", "balls": "position"}
CHANGED |= {"equations": "ux", "extended": "c"}
SHARED |= {"equations": "uy", "extended": "c"}


def assert_same(ours, theirs):
    assert list(ours) == list(theirs) != []
    for name in ours:
        np.testing.assert_array_equal(ours[name], theirs[name], err_msg=name)


@pytest.mark.parametrize("name", STARTS)
def test_arrays_are_those_of_a_saved_file(device, name):
    simulation = STARTS[name](steps=5, device=device).run()
    simulation.save("state.h5")
    with h5py.File("state.h5") as file:
        step = file["data/5"]
        group = step["meshes"] if simulation.fields else step["particles"][name]
        for key, array in arrays_of(simulation).items():
            axes = ("red", "green", "blue") if key == "colour" else "xyz"[: array.shape[-1]]
            is_whole = isinstance(group[key], h5py.Dataset)
            saved = group[key] if is_whole else np.stack([group[key][k] for k in axes], axis=1)
            np.testing.assert_array_equal(array, saved)


@pytest.mark.parametrize("name", STARTS)
def test_an_assignment_before_the_first_step_is_an_initial_state(device, name):
    options = {"steps": 12, "device": device} | ({"gravity": 2} if name == "balls" else {})
    assigned = STARTS[name](**options)
    arrays = arrays_of(assigned)
    shape = arrays[CHANGED[name]].shape
    for seed in (1, 2):
        arrays[CHANGED[name]] = np.random.default_rng(seed).uniform(-0.3, 0.3, shape)
    assigned.save("start.h5")
    start = whorl.balls if name == "balls" else STARTS[name]
    loaded = start(initial="start.h5", **options)
    assert_same(arrays_of(assigned.run()), arrays_of(loaded.run()))
    assert_same(assigned.series, loaded.series)


def test_hydro_s_own_values_change_nothing(device):
    touched = whorl.load(DECK, device=device)
    touched.step(3)
    touched.fields.update(touched.fields)
    plain = whorl.load(DECK, device=device).run()
    assert_same(touched.run().fields, plain.fields)
    assert touched.result["dt"] == plain.result["dt"]


@pytest.mark.parametrize(("path", "field"), [(DECK, "xvel"), (CONF, "uux")])
def test_dt_follows_an_assignment_in_mid_run(device, path, field):
    simulation = whorl.load(path, steps=9, device=device)
    simulation.step(3)
    simulation.fields[field] = 100
    before = simulation.time
    simulation.step()
    assert 0 < simulation.time - before < 0.5 / 100


def test_grains_fly_as_assigned_in_mid_run(device):
    simulation = whorl.load(GAS, device=device)
    simulation.step(3)
    simulation.particles.update(velocity=[0, 0, -2], radius=0.1)
    before = simulation.particles["position"] / 2 + 1
    simulation.particles["position"] = before
    simulation.step(100)
    moved = simulation.particles["position"] - before
    np.testing.assert_allclose(moved, np.broadcast_to([0, 0, -0.02], moved.shape), atol=1e-12)


@pytest.mark.parametrize(
    ("name", "arrays", "cause"),
    [
        ("hydro", {"xvel": 1, "density": -1}, r"density\[0, 0\] is -1"),
        ("hydro", {"energy": 1e99}, "pressure"),
        ("hydro", {"energy": np.ones((3, 3))}, r"must fit \(8, 12\)"),
        ("mhd", {"lnrho": 1, "uux": np.nan}, "uux is nan"),
        ("mhd", {"bfieldx": 0}, "cannot be assigned"),
        ("grains", {"velocity": 1, "mass": 0}, r"mass\[0\] is 0"),
        ("grains", {"velocity": 1e200}, "from -1e100"),
        ("grains", {"position": 1}, "1 and 2 have the same centre"),
        ("grains", {"type": 3}, "no type 3"),
        ("grains", {"type": 1.5}, "must be a type"),
        ("grains", {"radius": 3}, "period"),
        ("grains", {"id": 1}, "cannot be assigned"),
        ("balls", {"velocity": 0, "position": 2}, "from -1 to 1"),
        ("balls", {"radius": 0.5}, "do not fit"),
    ],
)
def test_a_bad_assignment_changes_nothing(name, arrays, cause):
    touched, plain = (STARTS[name](steps=4) for _ in range(2))
    with pytest.raises(whorl.InputError, match=cause):
        arrays_of(touched).update(arrays)
    assert_same(arrays_of(touched.run()), arrays_of(plain.run()))


def test_what_cannot_be_done_says_so():
    simulation = whorl.load(DECK)
    with pytest.raises(ValueError, match="read-only"):
        simulation.fields["density"][0, 0] = 2
    for values in (1j, np.ma.masked_equal(np.arange(12), 3)):
        with pytest.raises(TypeError):
            simulation.fields["energy"] = values
    with pytest.raises(KeyError, match="there are density, energy"):
        simulation.fields["rho"]
    with pytest.raises(whorl.InputError, match="has ended"):
        simulation.run().fields["density"] = 2
    assert not simulation.particles
    assert not arrays_of(whorl.load(MESH))


@pytest.mark.parametrize("name", STARTS)
def test_a_shared_array_is_the_state_and_stays_so(library, name):
    simulation, plain = (STARTS[name](steps=9, device=library.device) for _ in range(2))
    simulation.step(3)
    arrays = arrays_of(simulation)
    expected = arrays[SHARED[name]]
    shared = library.module.from_dlpack(arrays.share(SHARED[name]))
    order = slice(None)
    if simulation.particles:
        order = np.argsort(library.on_host(library.module.from_dlpack(arrays.share("id"))))
    np.testing.assert_array_equal(library.on_host(shared)[order], expected)

    assert_same(arrays_of(simulation.run()), arrays_of(plain.run()))
    last = library.module.from_dlpack(arrays.share(SHARED[name]))
    at_the_end = library.on_host(last)
    del simulation, arrays
    gc.collect()
    np.testing.assert_array_equal(library.on_host(shared)[order], expected)
    np.testing.assert_array_equal(library.on_host(last), at_the_end)


def test_sharing_copies_nothing(library):
    simulation = whorl.load(CONF, precision="single", device=library.device)

    def address():
        array = library.module.from_dlpack(simulation.fields.share("ax"))
        np.testing.assert_array_equal(library.on_host(array), simulation.fields["ax"])
        if library.name == "torch":
            return array, array.data_ptr()
        return array, array.data.ptr if library.name == "cupy" else array.ctypes.data

    (first, here), (second, there) = address(), address()
    assert here == there
    del first, second
    simulation.step(2)
    assert address()[1] == here


def test_a_library_s_array_can_be_assigned(library):
    simulation = whorl.load(DECK, device=library.device)
    simulation.fields["energy"] = library.array(np.arange(12.0))
    np.testing.assert_array_equal(simulation.fields["energy"][5], np.arange(12.0))
