"""The C API from Python, as docs/c-api.md quotes it. Usage: c_api.py LIBRARY"""

import sys
from ctypes import CDLL, byref, c_char_p, c_float, c_size_t, c_uint64, c_void_p

orrery = CDLL(sys.argv[1])  # liborrery_c.so
orrery.orrery_describe.restype = c_char_p


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(orrery.orrery_describe(status).decode())


check(orrery.orrery_check_version(1_001_000))
scene, tank, turret = c_void_p(), c_uint64(), c_uint64()
check(orrery.orrery_hierarchy_create(None, byref(scene)))
check(orrery.orrery_node_create(scene, c_uint64(0), None, byref(tank)))
check(orrery.orrery_node_create(scene, tank, None, byref(turret)))

nodes = (c_uint64 * 2)(tank, turret)
places = (c_float * 6)(10, 0, 0, 0, 1, 0)
count, packed = c_size_t(2), c_size_t(0)
check(orrery.orrery_hierarchy_set_translations(scene, nodes, count, places, packed, None))

position = (c_float * 3)()
check(orrery.orrery_node_world_position(scene, turret, position))  # (10, 1, 0)
orrery.orrery_hierarchy_destroy(scene)

if list(position) != [10, 1, 0]:
    sys.exit(f"The turret is at {list(position)}, not (10, 1, 0).")
