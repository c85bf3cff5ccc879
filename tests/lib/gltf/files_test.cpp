#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"

using namespace fixtures;
using namespace orrery;

namespace {

std::string slide_from(const std::string& uri) {
    return slide().gltf(animated_node("translation"), uri);
}

void expect_slide(const Result<gltf::Model>& result) {
    expect_near(world_at(expect_model(result), 1)[3], {4, 0, 0});
}

/// A model's folder, and beside it a buffer that the model is not meant to reach.
struct Neighbours {
    Neighbours() {
        folder.write("model/inside.bin", slide().buffer());
        folder.write("model-secrets/outside.bin", slide().buffer());
    }

    Result<gltf::Model> load_from(const std::string& uri,
                                  const gltf::LoadOptions& options = {}) const {
        return gltf::load(folder.write("model/slide.gltf", slide_from(uri)), options);
    }

    Folder folder;
};

}  // namespace

TEST_CASE("a file is known by its content, whatever its name") {
    const Folder folder;
    const std::string glb = slide().glb(animated_node("translation"));
    expect_slide(gltf::load(folder.write("SLIDE.GLB", glb)));
    expect_slide(gltf::load(folder.write("slide.gltf", glb)));
    expect_slide(gltf::load(folder.write("slide.glb", slide_from(""))));
    expect_slide(gltf::load(folder.write("slide", slide_from(""))));
}

TEST_CASE("spaces, escapes, backslashes and Unicode in paths are read") {
    const Folder folder;
    const std::string home = "m\xC3\xB6 dels/";
    const auto read = [&](const std::string& name, const std::string& uri) {
        folder.write(home + name, slide().buffer());
        expect_slide(gltf::load(folder.write(home + "100%20.gltf", slide_from(uri))));
    };
    read("a b.bin", "a%20b.bin");
    read("c d.bin", "./c d.bin");
    read("\xE7\x8B\x90.bin", "%e7%8B%90.bin");
    read("\xE7\x8A\xAC.bin", "\xE7\x8A\xAC.bin");
    read("50%.bin", "50%.bin");
    read("x%20y.bin", "x%20y.bin");
    read("data/keys.bin", R"(data\\keys.bin)");
}

TEST_CASE("buffers outside the model's folder are read only where the caller allows") {
    const Neighbours place;
    const std::string absolute = (place.folder / "model-secrets/outside.bin").generic_string();
    for (const std::string& uri : std::vector<std::string>{
             "../model-secrets/outside.bin", "%2e%2e%2fmodel-secrets%2foutside.bin",
             R"(..\\model-secrets\\outside.bin)", "absent/../../model-secrets/outside.bin",
             absolute}) {
        expect_in(place.load_from(uri).message(), "leads outside the model's folder");
        expect_slide(place.load_from(uri, {.allowed_folder = place.folder / "model-secrets"}));
    }
    expect_in(place.load_from("../absent.bin").message(), "leads outside the model's folder");
    expect_in(place.load_from("inside.bin%00.png").message(), "is not a valid path");
    expect_slide(place.load_from("../model/inside.bin"));
}

#ifndef _WIN32
TEST_CASE("a link does not lead out of the model's folder") {
    const Neighbours place;
    std::filesystem::create_symlink("../model-secrets/outside.bin", place.folder / "model/out.bin");
    std::filesystem::create_symlink("../model-secrets", place.folder / "model/door");
    std::filesystem::create_symlink("inside.bin", place.folder / "model/in.bin");
    std::filesystem::create_symlink("loop.bin", place.folder / "model/loop.bin");
    std::filesystem::create_symlink("model", place.folder / "alias");
    for (const char* uri : {"out.bin", "door/outside.bin", "absent/../out.bin"}) {
        expect_in(place.load_from(uri).message(), "leads outside the model's folder");
    }
    expect_in(place.load_from("loop.bin").message(), "cannot be read");
    expect_slide(place.load_from("in.bin"));
    expect_slide(gltf::load(place.folder / "alias/slide.gltf"));
}
#endif

TEST_CASE("a URL is never read") {
    // From memory there is no folder, so not even a fault in this check could open anything.
    for (const char* uri :
         {"https://models.invalid/a.bin", "file:///a.bin", "//models.invalid/a.bin",
          R"(\\\\models.invalid\\a.bin)", "%2F%2Fmodels.invalid/a.bin"}) {
        expect_in(try_load(slide_from(uri)).message(), "is a URL");
    }
}

TEST_CASE("a model in memory reads files only from a folder that it is given") {
    const Neighbours place;
    expect_refused(slide_from("inside.bin"), R"(buffers[0].uri "inside.bin" is a file, and there)");
    expect_slide(try_load(slide_from("inside.bin"), {.buffer_folder = place.folder / "model"}));
}

TEST_CASE("a missing buffer stops only the parts that are required") {
    const Neighbours place;
    expect_in(place.load_from("lost.bin").message(),
              R"(slide.gltf: buffers[0].uri "lost.bin" cannot be read)");
    const gltf::Model model =
        expect_model(place.load_from("lost.bin", {.animations = gltf::Need::optional}));
    CHECK(model.nodes().size() == 1);
    CHECK(model.animations().empty());
    expect_warning(model, R"(animations are left out: buffers[0].uri "lost.bin")");
}

TEST_CASE("a model whose skins are left out has no node with a skin") {
    const std::string file =
        Draft()
            .floats("MAT4", std::vector<float>(16))
            .gltf(R"("nodes":[{"skin":0}],"skins":[{"joints":[0],"inverseBindMatrices":0}])",
                  "lost.bin");
    CHECK(!try_load(file));
    CHECK(!load(file, {.skins = gltf::Need::optional}).nodes()[0].skin);
}

TEST_CASE("a file that cannot be read, or is cut short, is named") {
    const Neighbours place;
    expect_in(gltf::load(place.folder / "absent.glb").message(), "absent.glb: cannot be read");
    expect_in(gltf::load(place.folder / "model").message(),
              "model: cannot be read: it is a folder");
    place.folder.write("model/short.bin", "1234");
    expect_in(place.load_from("short.bin").message(),
              R"(buffers[0] has a byteLength of 32, but its file "short.bin" has 4 bytes)");
    expect_refused(slide_from("data:;base64,!!!!"), "buffers[0].uri is not a valid data URI");
}
