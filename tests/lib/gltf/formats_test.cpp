#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"

using namespace fixtures;
using namespace orrery;

TEST_CASE("a byte-order mark and CRLF load like a clean file") {
    const std::string clean = gltf_with("\r\n\"nodes\":[{\"name\":\"fox\"}]\r\n") + "\r\n";
    for (const std::string& file : {clean, "\xEF\xBB\xBF" + clean, clean + '\0'}) {
        const gltf::Model model = load(file);
        CHECK(model.find_node("fox") == 0U);
        CHECK(model.warnings().empty());
    }
}

TEST_CASE("text that is not UTF-8 is refused, with a message that says so") {
    std::string wide = "\xFF\xFE";
    for (const char character : gltf_with(R"("nodes":[{}])")) {
        wide += {character, '\0'};
    }
    expect_refused(wide, "is not glTF: it is neither UTF-8 text");
    expect_refused(gltf_with("\"nodes\":[{\"name\":\"\xE9t\xC3\xA9\"}]"), "is not UTF-8 text");
}

TEST_CASE("glTF 1.0 and other formats are named as such") {
    expect_refused(R"({"asset":{"version":"1.0"}})", "is glTF 1.0");
    expect_refused(R"({"nodes":{"root":{}},"scene":"main"})", "is glTF 1.0");
    expect_refused("glTF" + bytes_of<std::uint32_t>({1, 12}), "is glTF 1.0");
    expect_refused(R"({"asset":{"version":"3.0"}})", R"(asset.version is "3.0")");
    expect_refused(R"({"name":"package"})", "is not glTF: it is JSON that has no asset.version");
    expect_refused("Kaydara FBX Binary", "is not glTF: it looks like an FBX file");
    expect_refused("v 0 0 0\n", "is not glTF: it looks like a Wavefront OBJ file");
    expect_refused("<!DOCTYPE html>", "is not glTF: it looks like XML");
    expect_refused("version git-lfs/spec/v1\n", "is not glTF but a Git LFS pointer");
    expect_refused("", "is empty");
    CHECK(try_load(R"({"asset":{"version":"2.1"}})"));
}

TEST_CASE("a file that is cut short anywhere is refused") {
    for (const std::string& whole :
         {slide().glb(animated_node("scale")), slide().gltf(animated_node("scale"))}) {
        std::size_t refusals = 0;
        for (std::size_t size = 0; size < whole.size(); ++size) {
            refusals += try_load(whole.substr(0, size)).message().starts_with("model.gltf: is ");
        }
        CHECK(refusals == whole.size());
    }
}
