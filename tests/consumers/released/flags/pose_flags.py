"""The released command line of orrery-pose. Never edited: see ../README.md."""

import base64
import json
from pathlib import Path

from released_program import TANK, ProgramTest, main, spellings

# The tank stands at x = 10. Its muzzle, node 3, is 1 above it and 3 ahead, along -z. The clip "aim"
# turns the turret a quarter turn in its first second, which carries the muzzle to 3 along -x.
MUZZLE = 3
MUZZLE_AHEAD = r"muzzle +\(10, 1, -3\)"
MUZZLE_TURNED = r"muzzle +\(7, 1, 0\)"


class PoseFlags(ProgramTest):
    def test_help_lists_the_flags(self) -> None:
        self.check_help_lists("--animation", "--time", "--json", "--list", "--allow-folder")

    def test_version_names_the_program(self) -> None:
        self.check_version("orrery-pose")

    def test_a_file_alone_gives_the_rest_pose(self) -> None:
        self.assertRegex(self.output(TANK), MUZZLE_AHEAD)
        self.assertRegex(self.output("--", TANK), MUZZLE_AHEAD)

    def test_a_clip_is_chosen_by_name_or_index_before_or_after_the_file(self) -> None:
        for clip in ("aim", "0"):
            for animation in spellings("--animation", clip):
                for time in spellings("--time", "1"):
                    self.assertRegex(self.output(TANK, *animation, *time), MUZZLE_TURNED)
                    self.assertRegex(self.output(*time, *animation, TANK), MUZZLE_TURNED)

    def test_time_is_a_real_number_that_starts_at_0_and_is_clamped(self) -> None:
        aim = (TANK, "--animation", "aim")
        self.assertRegex(self.output(*aim), MUZZLE_AHEAD)
        for time in spellings("--time", "-1.5"):
            self.assertRegex(self.output(*aim, *time), MUZZLE_AHEAD)
        for time in spellings("--time", "1.0e0"):
            self.assertRegex(self.output(*aim, *time), MUZZLE_TURNED)
        self.assertEqual(self.output(*aim, "--time", "99"), self.output(*aim, "--time", "2"))

    def test_json_gives_column_major_worlds_and_the_skins(self) -> None:
        pose = json.loads(self.output("--json", TANK))
        self.assertEqual(pose["world"][MUZZLE], [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 1, -3, 1])
        self.assertEqual(pose["skins"], [])
        pose = json.loads(self.output(TANK, "--json", "--animation=aim", "--time=1"))
        self.assertAlmostEqual(pose["world"][MUZZLE][12], 7, places=4)

    def test_list_names_the_clips_and_the_scenes(self) -> None:
        for arguments in ((TANK, "--list"), ("--list", TANK)):
            contents = self.output(*arguments)
            self.assertIn("[0] aim", contents)
            self.assertIn("[0] range", contents)

    def test_allow_folder_admits_a_buffer_outside_the_models_folder(self) -> None:
        model = json.loads(Path(TANK).read_text(encoding="utf-8"))
        buffer = model["buffers"][0]
        for name in ("models", "buffers"):
            (self.folder / name).mkdir()
        contents = base64.b64decode(buffer["uri"].split(",")[1])
        (self.folder / "buffers/tank.bin").write_bytes(contents)
        buffer["uri"] = "../buffers/tank.bin"
        (self.folder / "models/tank.gltf").write_text(json.dumps(model), encoding="utf-8")

        aim = ("models/tank.gltf", "--animation=aim", "--time=1")
        self.check_refusal(*aim, status=1, naming="tank.bin")
        for allow in spellings("--allow-folder", "buffers"):
            self.assertRegex(self.output(*aim, *allow), MUZZLE_TURNED)

    def test_a_bad_argument_exits_with_2_and_a_bad_file_with_1(self) -> None:
        self.check_refusal(TANK, "--no-such-flag", status=2, naming="--no-such-flag")
        self.check_refusal("absent.gltf", status=1, naming="absent.gltf")


if __name__ == "__main__":
    main()
