"""The released command line of orrery-bench. Never edited: see ../README.md.

In the release a value always follows an equals sign, and the last of a repeated flag wins.
"""

import json
import os
import re
import unittest
from typing import Any

from released_program import TANK, ProgramTest, main

CASE = "update/crowd/256/orrery/threads:1/manual_time"
LIST = "--benchmark_list_tests"

# Google Benchmark before 1.8 refuses a unit after the time, and later versions only warn without.
QUICK = ("--max-nodes=256", "--rounds=1", "--benchmark_min_time=0.0001",
         f"--benchmark_filter={CASE}")


class BenchFlags(ProgramTest):
    def cases(self, *arguments: str) -> set[str]:
        return set(self.output(LIST, *arguments).splitlines())

    def read(self, name: str) -> Any:
        return json.loads((self.folder / name).read_text(encoding="utf-8"))

    def runs(self, *arguments: str) -> list[Any]:
        """Google Benchmark's records of CASE, from a quick run with these further arguments."""
        self.output(*QUICK, *arguments)
        records = self.read("bench-results/results.json")["benchmarks"]
        return [record for record in records if record["name"].startswith(CASE)]

    def test_help_lists_our_flags_and_google_benchmarks(self) -> None:
        self.check_help_lists("--full", "--max-nodes", "--rounds", "--character", "--out",
                              "--version", "--benchmark_filter", "--benchmark_min_time")

    def test_version_names_the_program(self) -> None:
        self.check_version("orrery-bench")

    def test_max_nodes_shrinks_the_larger_scenes(self) -> None:
        for limit in (256, 4096):
            cases = self.cases(f"--max-nodes={limit}", "--benchmark_filter=^update/crowd/")
            self.assertEqual(max(int(case.split("/")[2]) for case in cases), limit)

    def test_full_adds_cases(self) -> None:
        self.assertLess(self.cases("--max-nodes=4096"), self.cases("--max-nodes=4096", "--full"))

    def test_rounds_are_7_or_with_full_15_unless_given(self) -> None:
        self.assertEqual(len(self.runs("--rounds=3")), 3)
        unset = [word for word in QUICK if not word.startswith("--rounds")]
        for flags, rounds in (((), "7"), (("--full",), "15")):
            self.output(*unset, *flags)
            self.assertIn(["Rounds", rounds], self.read("bench-results/summary.json")["facts"])

    def test_out_names_the_folder_of_both_files(self) -> None:
        self.output(*QUICK, "--out=overridden", "--out=a b/c=d,e")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["a b"])
        self.assertTrue(self.read("a b/c=d,e/results.json")["benchmarks"])
        self.assertTrue(self.read("a b/c=d,e/summary.json")["figures"])

    def test_any_flag_may_be_repeated(self) -> None:
        self.assertEqual(self.cases("--full", "--max-nodes=4096", "--full", "--max-nodes=256"),
                         self.cases("--max-nodes=256", "--full"))

    @unittest.skipIf("ORRERY_WITHOUT_GLTF" in os.environ, "this build has no orrery::gltf")
    def test_character_adds_a_crowd_of_that_model(self) -> None:
        self.output(*QUICK, "--character=absent.gltf", f"--character={TANK}",
                    "--benchmark_filter=animate/gltf/")
        figures = self.read("bench-results/summary.json")["figures"]
        self.assertIn("gltf", [figure["shape"] for figure in figures])

    def test_list_tests_is_a_switch_that_runs_nothing(self) -> None:
        for value in ("", "=true", "=1", "=yes"):
            self.assertIn(CASE, self.output(*QUICK, LIST + value).splitlines())
            self.assertEqual(list(self.folder.iterdir()), [])
        for value in ("=false", "=0", "=No", "=off"):
            self.output(*QUICK, LIST + value, f"--out=listing{value}")
            self.assertTrue(self.read(f"listing{value}/summary.json")["figures"])

    def test_a_filter_is_a_regular_expression(self) -> None:
        def filtered(pattern: str) -> set[str]:
            return self.cases("--max-nodes=256", f"--benchmark_filter={pattern}")

        everything = self.cases("--max-nodes=256")
        self.assertEqual(filtered("all"), everything)
        self.assertEqual(filtered(""), everything)
        self.assertIn(CASE, filtered(CASE))
        self.assertLess(filtered(CASE), everything)
        self.assertEqual(filtered("[u]pdate/(crowd|none)/[0-9]{1,3}/orrery/threads:[1]$"),
                         filtered(CASE))
        self.assertEqual(filtered("-^load/") | filtered("^load/"), everything)
        self.assertFalse([case for case in filtered("-^load/") if case.startswith("load/")])

    def test_format_gives_stdout_to_google_benchmark(self) -> None:
        self.assertTrue(json.loads(self.output(*QUICK, "--benchmark_format=json"))["benchmarks"])
        self.assertRegex(self.output(*QUICK, "--benchmark_format=csv"), r"^name,iterations,")
        self.assertIn("Iterations", self.output(*QUICK, "--benchmark_format=console"))

    def test_color_and_tabular_counters_reach_the_console(self) -> None:
        console = (*QUICK, "--benchmark_format=console")
        self.assertIn("\033[", self.output(*console, "--benchmark_color=true"))
        for colour in ("false", "auto"):
            self.assertNotIn("\033[", self.output(*console, f"--benchmark_color={colour}"))
        self.assertIn("ns_per_frame=", self.output(*console, "--benchmark_counters_tabular=false"))
        for value in ("", "=true"):
            text = self.output(*console, f"--benchmark_counters_tabular{value}")
            self.assertRegex(text, r"Iterations +ns_per_frame")

    def test_google_benchmarks_out_replaces_results_json(self) -> None:
        self.output(*QUICK, "--benchmark_out=mine.csv", "--benchmark_out_format=csv")
        self.assertIn("name,iterations,", (self.folder / "mine.csv").read_text(encoding="utf-8"))
        self.assertFalse((self.folder / "bench-results/results.json").exists())
        self.assertTrue(self.read("bench-results/summary.json")["figures"])

    def test_min_time_replaces_our_default(self) -> None:
        # Google Benchmark goes on until the frames fill this time, however slow the machine is.
        [run] = self.runs("--benchmark_min_time=0.05", "--benchmark_time_unit=s")
        self.assertGreater(run["iterations"] * run["real_time"], 0.049)

    def test_repetitions_can_be_cut_to_their_aggregates(self) -> None:
        def kinds(*arguments: str) -> list[str]:
            runs = self.runs("--benchmark_repetitions=3", *arguments)
            return [run["run_type"] for run in runs]

        self.assertEqual(kinds("--benchmark_report_aggregates_only=false").count("iteration"), 3)
        for value in ("", "=true"):
            reported = kinds(f"--benchmark_report_aggregates_only{value}")
            self.assertEqual(set(reported), {"aggregate"})
            shown = self.output(*QUICK, "--benchmark_repetitions=3", "--benchmark_format=json",
                                f"--benchmark_display_aggregates_only{value}")
            self.assertEqual(set(re.findall(r'"run_type": "(\w+)"', shown)), {"aggregate"})

    def test_context_and_time_unit_reach_the_results(self) -> None:
        runs = self.runs("--benchmark_context=desk=by the door,mood=calm",
                         "--benchmark_time_unit=us")
        self.assertEqual([run["time_unit"] for run in runs], ["us"])
        context = self.read("bench-results/results.json")["context"]
        self.assertEqual((context["desk"], context["mood"]), ("by the door", "calm"))

    def test_warm_up_interleaving_and_verbosity_are_accepted(self) -> None:
        for flag in ("--benchmark_min_warmup_time=0.0001", "--benchmark_enable_random_interleaving",
                     "--benchmark_enable_random_interleaving=false", "--v=1"):
            self.assertEqual(len(self.runs(flag)), 1, flag)

    def test_a_bad_argument_exits_with_2_and_a_bad_folder_with_1(self) -> None:
        self.check_refusal(*QUICK, "--no-such-flag", status=2, naming="--no-such-flag")
        self.check_refusal(*QUICK, "--rounds=many", status=2, naming="--rounds")
        self.check_refusal(*QUICK, "--benchmark_filter=no-case", status=2, naming="no-case")
        (self.folder / "a-file").touch()
        self.check_refusal(*QUICK, "--out=a-file", status=1, naming="a-file")


if __name__ == "__main__":
    main()
