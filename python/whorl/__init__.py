"""Flows, grains, networks and connected components, on CPUs and GPUs."""

from whorl import _native, csgraph, ndimage
from whorl._analysis import Analysis
from whorl._devices import Device, devices
from whorl._errors import Error, InputError, WhorlWarning
from whorl._label import Components, label
from whorl._simulation import Arrays, Picture, Simulation
from whorl._start import balls, load, sweep

__version__: str = _native.version

__all__ = [
    "Analysis",
    "Arrays",
    "Components",
    "Device",
    "Error",
    "InputError",
    "Picture",
    "Simulation",
    "WhorlWarning",
    "balls",
    "csgraph",
    "devices",
    "label",
    "load",
    "ndimage",
    "sweep",
]
