#include "pose/pose.hpp"
#include "lib/gltf/fixtures.hpp"
#include "pose/command_line.hpp"
#include "support/catch.hpp"
#include "support/shared.hpp"

#include <orrery/animation.hpp>

#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

using namespace fixtures;

namespace {

constexpr const char* tank = ORRERY_SOURCE_DIR "/demo/pose/tank.gltf";

struct Outcome {
    int status = 0;
    std::string out;
    std::string errors;
};

Outcome run(const std::vector<std::string>& arguments) {
    std::vector<const char*> pointers{"orrery-pose"};
    for (const std::string& argument : arguments) {
        pointers.push_back(argument.c_str());
    }
    std::ostringstream out;
    std::ostringstream errors;
    const int status = pose::run(pointers, out, errors);
    return {status, out.str(), errors.str()};
}

std::string output_of(const std::vector<std::string>& arguments) {
    const Outcome outcome = run(arguments);
    INFO(outcome.errors);
    REQUIRE(outcome.status == 0);
    return outcome.out;
}

void expect_failure(const std::vector<std::string>& arguments, int status, std::string_view cause) {
    const Outcome outcome = run(arguments);
    CHECK(outcome.status == status);
    CHECK(outcome.out.empty());
    expect_in(outcome.errors, cause);
}

using Element = simdjson::dom::element;

std::vector<Element> entries(simdjson::dom::array array) {
    std::vector<Element> result;
    for (const Element entry : array) {
        result.push_back(entry);
    }
    return result;
}

/// The greatest error: of the axes relative to the longest, of the translation to the whole.
double matrix_error(const std::vector<Element>& actual, const std::vector<Element>& expected) {
    double axes = 0;
    double whole = 1;
    for (std::size_t entry = 0; entry < 15; ++entry) {
        const double size = std::abs(double(expected[entry]));
        axes = entry < 12 ? std::max(axes, size) : axes;
        whole = std::max(whole, size);
    }
    double error = 0;
    for (std::size_t entry = 0; entry < 16; ++entry) {
        const double scale = entry >= 12 ? whole : axes == 0 ? 1 : axes;
        error =
            std::max(error, std::abs(double(actual.at(entry)) - double(expected[entry])) / scale);
    }
    return error;
}

void expect_matrices(const std::vector<Element>& actual, const std::vector<Element>& expected) {
    REQUIRE(actual.size() == expected.size());
    double worst = 0;
    for (std::size_t index = 0; index < actual.size(); ++index) {
        worst = std::max(worst, matrix_error(entries(actual[index]), entries(expected[index])));
    }
    CHECK(worst <= 1e-4);
}

void expect_pose(const std::filesystem::path& file, Element expected) {
    std::vector<std::string> arguments{file.string(), "--json"};
    if (!expected["animation"].is_null()) {
        arguments.push_back("--animation=" + simdjson::minify(expected["animation"]));
        arguments.push_back("--time=" + simdjson::minify(expected["time"]));
    }
    INFO(file << ' ' << arguments.back());
    simdjson::dom::parser parser;
    const Element actual = parser.parse(output_of(arguments));
    expect_matrices(entries(actual["world"]), entries(expected["world"]));
    const std::vector<Element> palettes = entries(actual["skins"]);
    const std::vector<Element> expected_palettes = entries(expected["skins"]);
    REQUIRE(palettes.size() == expected_palettes.size());
    for (std::size_t skin = 0; skin < palettes.size(); ++skin) {
        expect_matrices(entries(palettes[skin]), entries(expected_palettes[skin]));
    }
}

/// The program poses an ordinary instance. A compact one must give the very same numbers.
void expect_compact_pose(const orrery::gltf::Model& model, Element expected) {
    const bool rests = expected["animation"].is_null();
    const orrery::Clip clip =
        rests ? orrery::Clip() : pose::choose_clip(model, simdjson::minify(expected["animation"]));
    const double time = rests ? 0 : double(expected["time"]);
    const pose::Pose ordinary = pose::compute_pose(model, clip, time);

    orrery::Hierarchy scene;
    orrery::Rig rig(model.skeleton());
    const orrery::Instance instance = rig.spawn_compact(scene);
    REQUIRE(rig.play(scene, instance, {.clip = clip, .time = time, .wrap = orrery::Wrap::clamp}));
    REQUIRE(rig.advance(scene, 0));
    const auto palette_of = [&](const orrery::Skin& skin) {
        std::vector<glm::mat4> palette(skin.joint_count());
        REQUIRE(rig.write_palettes(scene, skin, {&instance, 1}, orrery::matrix_buffer(palette)));
        return palette;
    };
    std::vector<std::uint32_t> all(model.nodes().size());
    std::iota(all.begin(), all.end(), 0U);
    CHECK((palette_of(*orrery::Skin::create(all)) == ordinary.worlds));
    for (std::size_t skin = 0; skin < model.skins().size(); ++skin) {
        CHECK((palette_of(model.skins()[skin].skin) == ordinary.palettes[skin]));
    }
}

}  // namespace

TEST_CASE("the tree shows each node under its parent, with its world position") {
    const Folder folder;
    const auto file = folder.write("tree.gltf", gltf_with(R"("nodes":[
        {"name":"hand\u001b[2J","translation":[0,100000,-0.00001]},
        {"name":"arm","translation":[1,0,0],"children":[2,0]},{}])"));
    CHECK(output_of({file.string()}) ==
          "[1] arm              (1, 0, 0)\n"
          "  [2]                (1, 0, 0)\n"
          "  [0] hand\\u001B[2J  (1, 100000, 0)\n");
}

TEST_CASE("a clip is chosen by index or by name, and time is clamped") {
    const auto muzzle = [](const std::string& clip, const std::string& time) {
        const std::string tree = output_of({tank, "--animation", clip, "--time=" + time});
        const std::size_t start = tree.find('(', tree.find("muzzle"));
        return tree.substr(start, tree.find('\n', start) - start);
    };
    CHECK(muzzle("0", "1") == "(7, 1, 0)");
    CHECK(muzzle("aim", "1") == "(7, 1, 0)");
    CHECK(muzzle("aim", "-5") == "(10, 1, -3)");
    CHECK(muzzle("aim", "1e300") == "(7.2679, 2, 0)");
}

TEST_CASE("the JSON has every node and every skin, by columns") {
    const Folder folder;
    const auto file = folder.write("two.gltf", gltf_with(R"("scenes":[{"nodes":[]}],
        "nodes":[{"translation":[0.1,2,3]}],"skins":[{"joints":[0]}])"));
    const std::string matrices = "[\n  [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.1, 2, 3, 1]\n]";
    CHECK(output_of({file.string(), "--json"}) ==
          "{\"world\": " + matrices + ", \"skins\": [" + matrices + "]}\n");
}

TEST_CASE("the list shows clips, skins and scenes") {
    CHECK(output_of({tank, "--list"}) ==
          "Animations:\n  [0] aim  (2 s)\nSkins: none\nScenes:\n  [0] range  (1 root)\n");
}

TEST_CASE("a bad command line is explained") {
    expect_in(output_of({"--help"}), "--animation");
    expect_failure({}, 2, "FILE");
    expect_failure({tank, "--jason"}, 2, "--jason");
    expect_failure({tank, "--time=1"}, 2, "--animation");
    expect_failure({tank, "--list", "--json"}, 2, "--list");
    expect_failure({tank, "--animation=0", "--time=soon"}, 2, "--time");
    expect_failure({tank, "--animation=0", "--time=nan"}, 2, "--time");
    expect_failure({tank, "--animation=1"}, 1, "no animation \"1\": it has 1");
    expect_failure({tank, "--animation=fly"}, 1, "tank.gltf: has no animation \"fly\"");
    expect_failure({"absent.glb"}, 1, "absent.glb: cannot be read");
}

TEST_CASE("a world that overflows is an error, not invalid JSON") {
    const Folder folder;
    const auto file = folder.write("huge.gltf", gltf_with(R"("nodes":[
        {"scale":[1e30,1,1],"children":[1]},{"scale":[1e30,1,1]}])"));
    expect_failure({file.string(), "--json"}, 1, "nodes[1] is too large");
}

TEST_CASE("a buffer that cannot be had stops only the output that needs it") {
    const Folder folder;
    folder.write("keys.bin", slide().buffer());
    const std::string file =
        folder.write("model/slide.gltf", slide().gltf(animated_node("translation"), "../keys.bin"))
            .string();
    const Outcome rest = run({file});
    CHECK(rest.out == "[0]  (0, 0, 0)\n");
    expect_in(rest.errors, "warning");
    expect_failure({file, "--animation=0"}, 1, "outside the model's folder");
    expect_failure({file, "--allow-folder", file}, 2, "--allow-folder: there is no folder");
    CHECK(output_of({file, "--animation=0", "--time=1", "--allow-folder",
                     (folder / ".").string()}) == "[0]  (4, 0, 0)\n");
}

TEST_CASE("every pose of the corpus matches its answers, in both kinds of instance", "[shared]") {
    const auto corpus = orrery::test::find_shared("gltf");
    if (!corpus) {
        return;
    }
    std::size_t files = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(*corpus)) {
        if (entry.path().string().ends_with(".expected.json")) {
            simdjson::dom::parser parser;
            const Element answers = parser.load(entry.path().string());
            const auto file = entry.path().parent_path() / std::string_view(answers["file"]);
            INFO(file);
            const orrery::gltf::Model model =
                expect_model(orrery::gltf::load(file, {.meshes = orrery::gltf::Need::skip}));
            for (const Element expected : entries(answers["poses"])) {
                expect_pose(file, expected);
                expect_compact_pose(model, expected);
            }
            ++files;
        }
    }
    CHECK(files > 0);
}
