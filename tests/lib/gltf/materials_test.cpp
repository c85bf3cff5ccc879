#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"

#include <cmath>

using namespace fixtures;
using namespace orrery;

namespace {

const gltf::LoadOptions with_looks{.materials = true, .vertex_colors = true};

/// A triangle with two sets of texture coordinates, the second as gltfpack quantises them. View 3
/// stands in for an image.
struct Painted {
    std::string use = R"({"index":0})";
    std::string material{};  ///< Further fields, each after a comma.
    std::string texture = R"({"source":1})";
    std::string sampler = "{}";
    std::string image = R"({"name":"skin","mimeType":"image/png","bufferView":3})";
    std::vector<float> first_set{0, 0, 1, 0, 1, 1};

    std::string file() const {
        return Draft()
            .floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0})
            .floats("VEC2", first_set)
            .packed(bytes_of<std::uint16_t>({0, 0, 0, 0, 4095, 819}), 5123, "VEC2", 3,
                    R"(,"normalized":true)")
            .view("picture")
            .gltf(R"("meshes":[{"primitives":[{"material":0,"attributes":{"POSITION":0,
                "TEXCOORD_0":1,"TEXCOORD_1":2}}]}],"materials":[{"pbrMetallicRoughness":
                {"baseColorTexture":)" +
                  use + "}" + material + R"(}],"textures":[)" + texture + R"(],"samplers":[)" +
                  sampler + R"(],"images":[{"uri":"unused.png"},)" + image + "]");
    }

    gltf::Model model() const { return fixtures::load(file(), with_looks); }
};

const gltf::Primitive& painted_primitive(const gltf::Model& model) {
    return model.meshes()[0].primitives.at(0);
}

gltf::Texture texture_of(const gltf::Model& model) {
    const auto& texture = painted_primitive(model).material.base_color_texture;
    REQUIRE(texture);
    return texture.value_or(gltf::Texture());
}

std::string picture_of(const gltf::Model& model) {
    const auto bytes = model.images()[texture_of(model).image].bytes;
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void expect_last_coordinates(const Painted& painted, float u, float v) {
    const gltf::Model model = painted.model();
    REQUIRE(painted_primitive(model).texture_coordinates.size() == 3);
    const auto [found_u, found_v] = painted_primitive(model).texture_coordinates[2];
    expect_near({found_u, found_v, 0}, {u, v, 0});
}

void expect_untextured(const gltf::Model& model, std::string_view cause) {
    CHECK_FALSE(painted_primitive(model).material.base_color_texture);
    expect_warning(model, cause);
}

}  // namespace

TEST_CASE("a textured primitive has its coordinates and its image's bytes") {
    const gltf::Model model = Painted().model();
    CHECK(model.warnings().empty());
    CHECK(picture_of(model) == "picture");
    CHECK(texture_of(model).image == 1);
    CHECK((model.images()[1].name == "skin" && model.images()[1].mime_type == "image/png"));
    CHECK(model.images()[0].bytes.empty());
    expect_last_coordinates({}, 1, 1);
}

TEST_CASE("nothing of a material but its colour is read, or checked, unless it is asked for") {
    const gltf::Model model = fixtures::load(
        Painted{.use = "7", .material = R"(,"doubleSided":true)", .image = "[]"}.file());
    CHECK(model.warnings().empty());
    CHECK(model.images().empty());
    CHECK(painted_primitive(model).texture_coordinates.empty());
    CHECK_FALSE(painted_primitive(model).material.double_sided);
}

TEST_CASE("texture coordinates are the set that the texture names, after its transform") {
    const auto transformed = [](const std::string& fields) {
        return Painted{.use = R"({"index":0,"extensions":{"KHR_texture_transform":{)" + fields +
                              "}}}"};
    };
    expect_last_coordinates({.use = R"({"index":0,"texCoord":1})"}, 4095.0F / 65535,
                            819.0F / 65535);
    expect_last_coordinates(
        transformed(R"("texCoord":1,"offset":[2,3],"scale":[16.003663,16.003663])"), 3, 3.2F);
    // A quarter turn takes +u to -v and +v to +u, after the scale.
    expect_last_coordinates(
        transformed(R"("offset":[0,1],"rotation":1.57079632679,"scale":[0.5,0.25])"), 0.25F, 0.5F);
}

TEST_CASE("a texture without usable coordinates is left out, and its primitive stays") {
    expect_untextured(Painted{.use = R"({"index":0,"texCoord":5})"}.model(),
                      "no usable TEXCOORD_5");
    expect_untextured(Painted{.first_set = {0, 0}}.model(), "TEXCOORD_0 has 1 elements, not 3");
    expect_untextured(Painted{.first_set = {0, 0, 0, 0, 0, NAN}}.model(), "not finite");
}

TEST_CASE("a sampler's constants are read, and an unknown one is the default") {
    const auto sampled = [](const std::string& sampler) {
        return Painted{.texture = R"({"source":1,"sampler":0})", .sampler = sampler}.model();
    };
    const gltf::Texture crisp =
        texture_of(sampled(R"({"wrapS":33071,"wrapT":33648,"magFilter":9728,"minFilter":9729})"));
    CHECK(crisp.wrap_u == gltf::TextureWrap::clamp_to_edge);
    CHECK(crisp.wrap_v == gltf::TextureWrap::mirrored_repeat);
    CHECK(crisp.magnification == gltf::TextureFilter::nearest);
    CHECK((crisp.minification == gltf::TextureFilter::linear && !crisp.mipmaps));

    const gltf::Model odd = sampled(R"({"wrapS":5,"minFilter":9986})");
    CHECK(texture_of(odd).wrap_u == gltf::TextureWrap::repeat);
    CHECK(texture_of(odd).minification == gltf::TextureFilter::nearest);
    CHECK(texture_of(odd).mipmaps == gltf::TextureFilter::linear);
    expect_warning(odd, "samplers[0].wrapS is ignored");
}

TEST_CASE("a material says how its alpha, its back and its light are to be drawn") {
    const auto material = [](const std::string& fields) {
        return painted_primitive(Painted{.material = fields}.model()).material;
    };
    const gltf::Material leaf = material(R"(,"alphaMode":"MASK","alphaCutoff":0.25,
        "doubleSided":true,"emissiveFactor":[1,0,0.5],"extensions":{"KHR_materials_unlit":{}})");
    CHECK((leaf.alpha_mode == gltf::AlphaMode::mask && leaf.alpha_cutoff == 0.25F));
    CHECK((leaf.double_sided && leaf.unlit && leaf.emission == std::array{1.0F, 0.0F, 0.5F}));
    const gltf::Material glass =
        material(R"(,"alphaMode":"BLEND","emissiveFactor":[1,1,1],"emissiveTexture":{"index":0})");
    CHECK((glass.alpha_mode == gltf::AlphaMode::blend && glass.alpha_cutoff == 0.5F));
    CHECK((!glass.double_sided && !glass.unlit && glass.emission == std::array<float, 3>{}));
    expect_warning(Painted{.material = R"(,"alphaMode":"blend")"}.model(), "alphaMode is ignored");
}

TEST_CASE("an image may be in a data URI, or be named only by an extension") {
    CHECK(picture_of(Painted{.image = R"({"uri":"data:image/png;base64,cG5n"})"}.model()) == "png");
    CHECK(picture_of(Painted{.texture = R"({"extensions":{"KHR_texture_basisu":{"source":1}}})"}
                         .model()) == "picture");
    expect_untextured(Painted{.texture = "{}"}.model(), "it names no image");
    expect_untextured(Painted{.image = R"({"uri":"data:;base64,!"})"}.model(),
                      "not a valid data URI");
    expect_in(try_load(Painted{.texture = R"({"source":2})"}.file(), with_looks).message(),
              "textures[0].source is 2, but images has 2 entries");
}

TEST_CASE("an image's file obeys the rules and limits of a buffer's, but may be missing") {
    const Folder folder;
    folder.write("model/maps/my skin.png", "inside");
    folder.write("model/large.png", std::string(5000, 'x'));
    folder.write("other.png", "outside");
    gltf::LoadOptions options{.meshes = gltf::Need::required, .materials = true};
    const auto naming = [&](const std::string& uri) {
        const Painted painted{.image = R"({"uri":")" + uri + R"("})"};
        return gltf::load(folder.write("model/model.gltf", painted.file()), options);
    };
    CHECK(picture_of(expect_model(naming("maps/my%20skin.png"))) == "inside");
    expect_untextured(expect_model(naming("absent.png")), R"("absent.png" cannot be read)");
    expect_untextured(expect_model(naming("../other.png")), "leads outside the model's folder");
    expect_untextured(expect_model(naming("scheme:skin.png")), "is a URL");
    options.allowed_folder = folder / "";
    CHECK(picture_of(expect_model(naming("../other.png"))) == "outside");
    options.limits.file_bytes = 5000;
    expect_in(naming("large.png").message(), "has 5000 bytes, past the limit");
}

TEST_CASE("vertex colours of three numbers are opaque, and integers are scaled") {
    const std::string file =
        Draft()
            .floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 0.5F, 0})
            .packed(bytes_of<std::uint8_t>({0, 0, 0, 0, 0, 0, 0, 0, 255, 0, 51, 102}), 5121, "VEC4",
                    3, R"(,"normalized":true)")
            .glb(R"("meshes":[{"primitives":[{"attributes":{"POSITION":0,"COLOR_0":0}},
                                             {"attributes":{"POSITION":0,"COLOR_0":1}}]}])");
    const gltf::Model model = fixtures::load(file, with_looks);
    const std::vector<gltf::Primitive>& primitives = model.meshes()[0].primitives;
    REQUIRE((primitives.at(0).colors.size() == 3 && primitives.at(1).colors.size() == 3));
    CHECK(primitives[0].colors[2] == std::array{0.0F, 0.5F, 0.0F, 1.0F});
    CHECK(primitives[1].colors[2] == std::array{1.0F, 0.0F, 0.2F, 0.4F});
    CHECK(painted_primitive(fixtures::load(file)).colors.empty());
}

TEST_CASE("missing images share one warning, which names the first") {
    const gltf::Model model = fixtures::load(
        Draft().floats("VEC3", std::vector<float>(9)).glb(R"("meshes":[{"primitives":[
            {"attributes":{"POSITION":0},"material":0},{"attributes":{"POSITION":0},"material":1}]}],
            "materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}},
                {"extensions":{"KHR_materials_pbrSpecularGlossiness":{"diffuseTexture":{"index":1}}}}],
            "textures":[{"source":0},{"source":1}],"images":[{"uri":"a.png"},{"uri":"b.png"}])"),
        with_looks);
    CHECK(model.warnings().size() == 1);
    expect_warning(model, "a.png");
    expect_warning(model, "(and 1 more like it)");
}
