"""A crowd with inverse kinematics, driven from numpy arrays in five calls a frame.

Usage: c_api_crowd.py LIBRARY [CHARACTERS]
"""

import ctypes
import sys
import time
from ctypes import byref, c_double, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

import numpy as np

orrery = ctypes.CDLL(sys.argv[1])
orrery.orrery_describe.restype = ctypes.c_char_p
orrery.orrery_rig_joint.restype = c_uint64
COUNT, FRAMES = int(sys.argv[2]) if len(sys.argv) > 2 else 5000, 60
NO_INDEX, ROTATION, LINEAR, ROWS_3X4 = 0xFFFFFFFF, 1, 1, 1


def call(name: str, *arguments: Any) -> None:
    """Passes an array as its address, and a bare integer as a size."""
    status = getattr(orrery, "orrery_" + name)(*(
        c_void_p(value.ctypes.data) if isinstance(value, np.ndarray)
        else c_size_t(value) if isinstance(value, int) else value for value in arguments))
    if status != 0:
        raise RuntimeError(f"{name}: {orrery.orrery_describe(status).decode()}")


def record(*fields: Any) -> Any:
    return np.dtype(list(fields), align=True)


VECTOR = ("f4", 3)
TRACK = record(("joint", "u4"), ("property", "u4"), ("interpolation", "u4"), ("times", "uintp"),
               ("key_count", "uintp"), ("values", "uintp"), ("value_count", "uintp"))
GOAL = record(("nodes", "u8", 3), ("target", *VECTOR), ("pole", *VECTOR), ("hinge", *VECTOR),
              ("weight", "f4"), ("has_pole", "u4"), ("unused", "u4"))
BUFFER = record(("data", "uintp"), ("bytes", "uintp"), ("stride", "uintp"), ("format", "u4"))
LAYER = record(("struct_size", "u4"), ("wrap", "u4"), ("clip", "uintp"), ("joint_weights", "uintp"),
               ("weight", "f4"), ("synchronized", "u4"), ("paced", "u4"), ("time", "f8"),
               ("speed", "f8"), ("range", "f8", 2), ("phase", "f8"))


def sway(angle: float) -> c_void_p:
    """A clip that rocks the hips about z, once a second."""
    times = np.linspace(0, 1, 9, dtype="f4")
    halves = angle / 2 * np.sin(2 * np.pi * times)
    keys = np.stack([0 * halves, 0 * halves, np.sin(halves), np.cos(halves)], 1).astype("f4")
    track = np.array([(0, ROTATION, LINEAR, times.ctypes.data, 9, keys.ctypes.data, 36)], TRACK)
    clip = c_void_p()
    call("clip_create", track, 1, None, byref(clip), None)
    return clip


# Hips, and two legs of three joints each.
parents = np.array([NO_INDEX, 0, 1, 2, 0, 4, 5], "u4")
rest = np.tile(np.array([0, -0.5, 0, 0, 0, 0, 1, 1, 1, 1], "f4"), (7, 1))
rest[[0, 1, 4], :3] = [0, 0.9, 0], [0.1, 0, 0], [-0.1, 0, 0]
scene, skeleton, skin, rig, solver = (c_void_p() for _ in range(5))
call("hierarchy_create", None, byref(scene))
call("skeleton_create", parents, 7, rest, 0, byref(skeleton), None)
call("skin_create", np.arange(7, dtype="u4"), 7, None, 0, byref(skin), None)
call("rig_create", skeleton, None, byref(rig))
call("ik_solver_create", None, byref(solver))

layers = np.zeros(2, LAYER)
for i, angle in enumerate((0.1, 0.4)):
    call("layer_init", layers[i:], LAYER.itemsize, sway(angle))
crowd, goals = np.zeros(COUNT, "u8"), np.zeros((COUNT, 2), GOAL)
for i in range(COUNT):
    call("rig_spawn", rig, scene, c_uint64(0), crowd[i:])
    instance = c_uint64(int(crowd[i]))
    call("rig_blend", rig, scene, instance, layers, 2, c_double(0), None)
    goals["nodes"][i].flat = [orrery.orrery_rig_joint(rig, instance, c_uint32(joint))
                              for joint in range(1, 7)]
goals["target"][..., 0], goals["hinge"], goals["weight"] = (0.1, -0.1), (1, 0, 0), 1

phases, weights = np.linspace(0, 6, COUNT, dtype="f4"), np.ones((COUNT, 2), "f4")
palettes = np.zeros((COUNT, 7, 3, 4), "f4")
out = np.array([(palettes.ctypes.data, palettes.nbytes, 0, ROWS_3X4)], BUFFER)
seconds = []
for frame in range(FRAMES):
    weights[:, 1] = 1 + np.sin(phases + frame / 20)
    goals["target"][:, 0, 1] = 0.1 * weights[:, 1]

    start = time.perf_counter()
    call("rig_set_crowd_weights", rig, scene, crowd, COUNT, weights, weights.size, None)
    call("rig_advance", rig, scene, c_double(1 / 60), None, None)
    call("ik_solver_reach", solver, scene, goals, goals.size, None)
    call("hierarchy_update", scene, None)
    call("rig_write_palettes", rig, scene, skin, crowd, COUNT, out, None, None)
    seconds.append(time.perf_counter() - start)

print(f"{COUNT} characters take {1000 * np.median(seconds):.3f} ms a frame.")
if not np.allclose(palettes[:, 3::3, :, 3], goals["target"], atol=1e-4):
    sys.exit("The feet are not at their targets.")
