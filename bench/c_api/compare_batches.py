"""Times one batch of locals from a ctypes array, and the same batch from C++.

Usage: compare_batches.py LIBRARY ORRERY_BATCH_IN_CPP

Each side makes a scene of roots, and on one thread gives them two sets of locals in turn, so that
every call changes every node. The sides take turns too, and each figure is the fastest call's.
"""

import ctypes
import subprocess
import sys
import time
from ctypes import byref, c_float, c_size_t, c_uint32, c_uint64, c_void_p

ROUNDS, CALLS = 5, 200


def check(status: int) -> None:
    if status != 0:
        sys.exit(f"Orrery refused a call with status {status}")


def time_ctypes(orrery: ctypes.CDLL, count: int) -> int:
    scene, size, packed = c_void_p(), c_size_t(count), c_size_t(0)
    nodes = (c_uint64 * count)()
    parents = (c_uint32 * count)(*[0xFFFFFFFF] * count)
    sides = [(c_float * (10 * count))(*[side, 0, 0, 0, 0, 0, 1, 1, 1, 1] * count)
             for side in range(2)]
    check(orrery.orrery_hierarchy_create(None, byref(scene)))
    check(orrery.orrery_hierarchy_set_threads(scene, c_size_t(1)))
    check(orrery.orrery_hierarchy_create_many(scene, c_uint64(0), parents, size, sides[1], packed,
                                              nodes, None))
    times = []
    for call in range(CALLS):
        check(orrery.orrery_hierarchy_update(scene, None))
        start = time.perf_counter_ns()
        status = orrery.orrery_hierarchy_set_locals(scene, nodes, size, sides[call % 2], packed,
                                                    None)
        times.append(time.perf_counter_ns() - start)
        check(status)
    orrery.orrery_hierarchy_destroy(scene)
    return min(times)


def time_cpp(program: str, count: int) -> int:
    return int(subprocess.check_output([program, str(count), str(CALLS)]))


def main() -> None:
    orrery = ctypes.CDLL(sys.argv[1])
    print("| Nodes | C++, us | ctypes, us | ctypes / C++ |\n|--:|--:|--:|--:|")
    for count in (1_000, 10_000, 100_000):
        rounds = [(time_cpp(sys.argv[2], count), time_ctypes(orrery, count)) for _ in range(ROUNDS)]
        cpp, python = (min(times) / 1000 for times in zip(*rounds))
        print(f"| {count:,} | {cpp:.1f} | {python:.1f} | {python / cpp:.2f} |")


if __name__ == "__main__":
    main()
