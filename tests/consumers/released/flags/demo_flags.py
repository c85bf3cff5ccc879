"""The released command line of orrery-demo. Never edited: see ../README.md."""

import re
import struct

from released_program import TANK, ProgramTest, main, spellings

SCENES = ("galaxy", "solar", "true-scale", "tank", "arm", "crowd", "figure", "model")
QUICK = ("--size=64x64", "--frames=1", "--no-ui")


class DemoFlags(ProgramTest):
    def nodes(self, scene: str, *arguments: str) -> int:
        """Checks that `scene` is the one that runs, and gives the size of its hierarchy."""
        text = self.output(*QUICK, *arguments)
        found = re.search(rf"^{scene}: ([\d,]+) nodes", text, re.MULTILINE)
        if not found:
            self.fail(f"{arguments} did not run {scene}:\n{text}")
        return int(found[1].replace(",", ""))

    def picture(self, *arguments: str) -> bytes:
        self.output("--size=96x64", "--frames=1", "--screenshot=shot.png", *arguments)
        return (self.folder / "shot.png").read_bytes()

    def size_of(self, name: str) -> tuple[int, ...]:
        png = (self.folder / name).read_bytes()
        self.assertEqual(png[:8], b"\x89PNG\r\n\x1a\n")
        return struct.unpack(">II", png[16:24])

    def test_help_lists_the_flags_and_the_scenes(self) -> None:
        self.check_help_lists("--scene", "--count", "--threads", "--seed", "--size", "--msaa",
                              "--no-ui", "--start-time", "--frames", "--screenshot", *SCENES)

    def test_version_names_the_program(self) -> None:
        self.check_version("orrery-demo")

    def test_each_scene_without_a_count_runs_by_its_name(self) -> None:
        for scene in ("solar", "true-scale", "tank", "arm", "figure"):
            self.assertGreater(self.nodes(scene, "--scene", scene), 0)

    def test_count_sizes_each_scene_that_has_one(self) -> None:
        for scene, *file in (("galaxy",), ("crowd",), ("model", TANK)):
            self.assertLess(self.nodes(scene, "--scene", scene, "--count", "10", *file),
                            self.nodes(scene, *file, f"--scene={scene}", "--count=40"))

    def test_the_default_scene_is_the_galaxy_or_with_a_file_the_model(self) -> None:
        self.assertGreater(self.nodes("galaxy", "--count=10"), 0)
        self.assertEqual(self.nodes("model", TANK), self.nodes("model", "--", TANK))

    def test_values_follow_a_space(self) -> None:
        text = self.output("--scene", "arm", "--size", "80x64", "--frames", "3", "--threads", "1",
                           "--msaa", "2", "--screenshot", "a shot.png")
        self.assertIn("3 frames", text)
        self.assertRegex(text, r"threads: 1\b")
        self.assertEqual(self.size_of("a shot.png"), (80, 64))

    def test_values_follow_an_equals_sign(self) -> None:
        text = self.output("--scene=arm", "--size=64X72", "--frames=2", "--threads=1", "--msaa=1",
                           "--screenshot=SHOT.PNG")
        self.assertIn("2 frames", text)
        self.assertRegex(text, r"threads: 1\b")
        self.assertEqual(self.size_of("SHOT.PNG"), (64, 72))

    def test_extreme_values_are_accepted(self) -> None:
        self.assertGreater(self.nodes("model", TANK, "--count=1", "--threads=0", "--seed=0",
                                      "--msaa=16", "--start-time=0"), 0)
        self.assertGreater(self.nodes("arm", "--scene=arm", "--threads=1024",
                                      "--seed=4294967295"), 0)

    def test_seed_start_time_and_no_ui_change_the_picture(self) -> None:
        tank = ("--scene=tank", "--no-ui")
        plain = self.picture(*tank)
        self.assertEqual(self.picture(*tank, "--seed=1"), plain)
        self.assertNotEqual(self.picture("--scene=tank"), plain)
        for flag, value in (("--seed", "7"), ("--start-time", "1.5")):
            spaced, joined = (self.picture(*tank, *words) for words in spellings(flag, value))
            self.assertEqual(spaced, joined, flag)
            self.assertNotEqual(spaced, plain, flag)

    def test_a_screenshot_is_taken_after_120_frames_by_default(self) -> None:
        text = self.output("--scene=arm", "--size=64x64", "--no-ui", "--screenshot=shot.png")
        self.assertIn("120 frames", text)
        self.assertEqual(self.size_of("shot.png"), (64, 64))

    def test_a_bad_argument_exits_with_2_and_a_bad_file_with_1(self) -> None:
        self.check_refusal("--no-such-flag", status=2, naming="--no-such-flag")
        self.check_refusal("--scene=no-such-scene", status=2, naming="no-such-scene")
        self.check_refusal("absent.gltf", status=1, naming="absent.gltf")


if __name__ == "__main__":
    main()
