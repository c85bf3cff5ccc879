"""Calls the shared C API from Python, through a binding that is made from its installed headers.

Usage: ctypes_test.py LIBRARY INCLUDE_FOLDER

The binding knows only fixed-width numbers, pointers and plain structs. So making it also shows
that the headers have nothing that is hard to bind, and that every function is exported.
"""

import base64
import ctypes
import json
import re
import shutil
import sys
import unittest
from array import array
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_size_t, c_uint32, c_uint64, c_void_p, sizeof
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
NO_INDEX = 0xFFFFFFFF
NUMBERS = {"char": ctypes.c_char, "double": ctypes.c_double, "float": ctypes.c_float,
           "size_t": c_size_t, "uint32_t": c_uint32, "uint64_t": c_uint64, "void": None}


class Binding:
    """The headers' constants, types and functions, as attributes."""

    def __init__(self, library: Path, include: Path) -> None:
        self.names: dict[str, Any] = dict(NUMBERS)
        self.library = ctypes.CDLL(str(library))
        self.headers: set[str] = set()
        self.declared: list[str] = []
        self.read(include, "orrery/orrery.h")

    def __getattr__(self, name: str) -> Any:
        return self.names[name]

    def read(self, include: Path, header: str) -> None:
        self.headers.add(header)
        text = re.sub(r"//.*", "", (include / header).read_text(encoding="utf-8"))
        for other in re.findall(r"#include <(orrery/\S+\.h)>", text):
            if other not in self.headers:
                self.read(include, other)
        code = re.sub(r"^(#|ORRERY_CONSTANT)(.*\\\n)*.*", "", text, flags=re.MULTILINE)
        for statement in re.findall(r"(?:[^;{]|\{[^}]*\})+", code):
            self.declare(" ".join(statement.split()))

    def declare(self, statement: str) -> None:
        if found := re.fullmatch(r"ORRERY_C_API (.*) (\w+)\((.*)\)", statement):
            function = getattr(self.library, found[2])
            function.restype, *function.argtypes = self.signature(found[1], found[3])
            self.names[found[2]] = function
            self.declared.append(found[2])
        elif found := re.fullmatch(r"enum ORRERY_UINT32 \{(.*)\}", statement):
            for name, number in re.findall(r"(\w+) = (\d+)", found[1]):
                self.names[name] = int(number)
        elif found := re.fullmatch(r"typedef struct (\w+) \{(.*); \} \1", statement):
            fields = [field for line in found[2].split("; ") for field in self.fields(line.strip())]
            self.names[found[1]] = type(found[1], (ctypes.Structure,), {"_fields_": fields})
        elif statement and not re.fullmatch(r"typedef struct (\w+) \1", statement):
            self.names.update(self.fields(statement.removeprefix("typedef ")))

    def fields(self, line: str) -> list[tuple[str, Any]]:
        if found := re.fullmatch(r"(.*) \(\*(\w+)\)\((.*)\)", line):
            return [(found[2], ctypes.CFUNCTYPE(*self.signature(found[1], found[3])))]
        if found := re.fullmatch(r"(.*?) (\w+(?:, \w+)*)((?:\[\d+\])*)", line):
            kind = self.type_of(found[1])
            for length in reversed(re.findall(r"\d+", found[3])):
                kind *= int(length)
            return [(name, kind) for name in found[2].split(", ")]
        raise ValueError(f"cannot bind '{line}'")

    def signature(self, result: str, parameters: str) -> list[Any]:
        listed = [] if parameters == "void" else parameters.split(",")
        kinds = [self.type_of(name) for name in (result, *(p.rsplit(" ", 1)[0] for p in listed))]
        if any(kind and issubclass(kind, ctypes.Structure) for kind in kinds):
            raise ValueError(f"a struct is passed by value in '{result} ({parameters})'")
        return kinds

    def type_of(self, name: str) -> Any:
        name = name.strip()
        if name == "const char*":
            return ctypes.c_char_p
        return c_void_p if name.endswith("*") else self.names[name]


api = Binding(Path(sys.argv[1]), Path(sys.argv[2]))


def sized(struct: Any, **fields: Any) -> Any:
    return struct(struct_size=sizeof(struct), **fields)


def address(numbers: "array[Any]", offset: int = 0) -> int:
    return numbers.buffer_info()[0] + offset


class Headers(unittest.TestCase):
    def test_the_binding_has_every_function_that_a_header_names(self) -> None:
        text = "".join(file.read_text(encoding="utf-8")
                       for file in Path(sys.argv[2], "orrery/c").glob("*.h"))
        self.assertCountEqual(api.declared, set(re.findall(r"\b(orrery_\w+)\(", text)))
        self.assertEqual(api.orrery_check_version(1_000_000), api.ORRERY_OK)

    def test_the_c_tests_use_every_function(self) -> None:
        text = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("tests/lib/c/*.c"))
        self.assertEqual(set(api.declared) - set(re.findall(r"\w+", text)), set())


class Calls(unittest.TestCase):
    def ok(self, status: int) -> None:
        self.assertEqual(status, api.ORRERY_OK, api.orrery_describe(status))

    def make_scene(self, **options: Any) -> c_void_p:
        scene = c_void_p()
        given = sized(api.OrreryOptions, **options)
        self.ok(api.orrery_hierarchy_create(byref(given), byref(scene)))
        # The options hold the callbacks, which must outlive the scene.
        self.addCleanup(lambda _: api.orrery_hierarchy_destroy(scene), given)
        return scene

    def make_pairs(self, scene: c_void_p, count: int) -> "array[int]":
        """Each node at an odd position is the child of the one before."""
        parents = array("I", (i - 1 if i % 2 else NO_INDEX for i in range(count)))
        nodes = array("Q", bytes(8 * count))
        identity = api.OrreryTransform(rotation=(0, 0, 0, 1), scale=(1, 1, 1))
        self.ok(api.orrery_hierarchy_create_many(scene, 0, address(parents), count, byref(identity),
                                                 c_size_t(-1), address(nodes), None))
        return nodes

    def test_a_strided_batch_runs_on_pythons_threads(self) -> None:
        count = 40_000
        tasks_run: list[int] = []
        pool = ThreadPoolExecutor(2)
        self.addCleanup(pool.shutdown)

        def run(_: None, tasks: int, job: Any, job_context: int) -> None:
            list(pool.map(job, [job_context] * tasks, range(tasks)))
            tasks_run.append(tasks)

        kinds = dict(api.OrreryExecutor._fields_)
        executor = sized(api.OrreryExecutor, concurrency=kinds["concurrency"](lambda _: 2),
                         run=kinds["run"](run))
        scene = self.make_scene(executor=ctypes.addressof(executor))
        nodes = self.make_pairs(scene, count)

        bodies = array("f", (number for i in range(count) for number in (70, i, 1, 0, -1)))
        rows = array("f", bytes(48 * count))
        out = api.OrreryMatrixBuffer(address(rows), 48 * count, 0, api.ORRERY_MATRIX_ROWS_3X4)
        work = sized(api.OrreryStatistics)
        self.ok(api.orrery_hierarchy_set_translations(scene, address(nodes), count,
                                                      address(bodies, 4), 20, None))
        self.ok(api.orrery_hierarchy_update(scene, byref(work)))
        self.ok(api.orrery_hierarchy_write_worlds(scene, address(nodes), count, byref(out), None,
                                                  None))
        self.assertEqual(work.nodes_updated, count)
        self.assertEqual(rows[3::12], array("f", (2 * i - 1 if i % 2 else i for i in range(count))))
        self.assertEqual(rows[7::12], array("f", [1, 2] * (count // 2)))
        self.assertTrue(tasks_run)

    def test_a_refusal_reaches_the_caller_and_a_python_handler(self) -> None:
        heard = []

        def hear(_: None, refusal: int) -> None:
            heard.append(api.OrreryRefusal.from_address(refusal).message)

        scene = self.make_scene(handler=api.OrreryHandler(hear))
        nodes = self.make_pairs(scene, 2)
        scales, refusal = array("f", [1, 1, 1, 1, float("nan"), 1]), api.OrreryRefusal()
        self.assertEqual(api.orrery_hierarchy_set_scales(scene, address(nodes), 2, address(scales),
                                                         0, byref(refusal)),
                         api.ORRERY_ERROR_NOT_FINITE)
        self.assertEqual((refusal.index, refusal.node), (1, nodes[1]))
        self.assertEqual(api.orrery_node_set_parent(scene, nodes[1], 0, -1),
                         api.ORRERY_ERROR_BAD_ENUMERATOR)
        self.assertEqual(api.orrery_node_world(scene, nodes[0], None),
                         api.ORRERY_ERROR_NULL_POINTER)
        self.assertEqual(len(heard), 3)
        self.assertEqual(heard[0], b"value not finite")

    def test_a_model_from_a_path_with_any_letters_is_played(self) -> None:
        scene = self.make_scene()
        model, rig, tank = c_void_p(), c_void_p(), c_uint64()
        with TemporaryDirectory() as folder:
            path = shutil.copy(ROOT / "demo/pose/tank.gltf", Path(folder, "\u6226\u8eca.gltf"))
            self.ok(api.orrery_gltf_load(str(path).encode(), None, byref(model), None))
        self.addCleanup(api.orrery_model_destroy, model)
        info, aim = sized(api.OrreryModelInfo), sized(api.OrreryModelAnimation)
        self.ok(api.orrery_model_info(model, byref(info)))
        self.ok(api.orrery_model_animation(model, 0, byref(aim)))
        self.ok(api.orrery_rig_create(info.skeleton, None, byref(rig)))
        self.addCleanup(api.orrery_rig_destroy, rig)

        layer, world = api.OrreryLayer(), api.OrreryMat4()
        self.ok(api.orrery_layer_init(byref(layer), sizeof(layer), aim.clip))
        layer.speed = 2
        self.ok(api.orrery_rig_spawn_compact(rig, scene, 0, byref(tank)))
        self.ok(api.orrery_rig_play(rig, scene, tank, byref(layer), 0))
        self.ok(api.orrery_rig_advance(rig, scene, 0.5, None, None))
        muzzle = api.orrery_model_find_node(model, b"muzzle")
        self.ok(api.orrery_rig_joint_world(rig, scene, tank, muzzle, byref(world)))
        for found, expected in zip(world.columns[3], (7, 1, 0, 1)):
            self.assertAlmostEqual(found, expected, places=5)

    def test_a_buffer_is_read_only_from_the_folders_that_are_given(self) -> None:
        file = json.loads((ROOT / "demo/pose/tank.gltf").read_bytes())
        buffer = base64.b64decode(file["buffers"][0]["uri"].split(",")[1])
        file["buffers"][0]["uri"] = "../tank.bin"
        text, model = json.dumps(file).encode(), c_void_p()
        with TemporaryDirectory() as folder:
            Path(folder, "tank.bin").write_bytes(buffer)
            Path(folder, "models").mkdir()
            for allowed, status in ((None, api.ORRERY_ERROR_BAD_ASSET), (folder.encode(), 0)):
                options = sized(api.OrreryGltfOptions, buffer_folder=bytes(Path(folder, "models")),
                                allowed_folder=allowed)
                self.assertEqual(api.orrery_gltf_load_from_memory(
                    text, len(text), b"tank", byref(options), byref(model), None), status)
                api.orrery_model_destroy(model)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
