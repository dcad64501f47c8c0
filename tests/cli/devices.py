import functools
import json
import os
import subprocess


@functools.cache
def usable_devices():
    """One of each kind."""
    listed = subprocess.run([os.environ["WHORL"], "devices", "--json"], capture_output=True)
    names = [device["name"] for device in json.loads(listed.stdout)["devices"] if device["usable"]]
    return sorted({name.split(":")[0] for name in names})
