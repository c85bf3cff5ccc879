#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"

#include <meshoptimizer.h>

using namespace fixtures;
using namespace orrery;

namespace {

/// Accessor 0: keys at 0, 1 and 2 seconds, in view 0.
Draft three_keys() { return Draft().floats("SCALAR", {0, 1, 2}); }

constexpr std::string_view three_vectors = R"("componentType":5126,"type":"VEC3","count":3,)";

/// Three translations, of which the one at `index` is (1, 2, 3). View 3 can be their base.
std::string sparse_file(std::uint8_t index, const std::string& base) {
    return three_keys()
        .view(bytes_of<std::uint8_t>({index}))
        .view(bytes_of<float>({1, 2, 3}))
        .view(bytes_of(std::vector<float>(9, 7)))
        .accessor(std::string(three_vectors) + base + R"("sparse":{"count":1,
            "indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}})")
        .glb(animated_node("translation"));
}

std::string compressed_translations(const std::vector<float>& numbers) {
    meshopt_encodeVertexVersion(0);
    std::vector<unsigned char> stream(meshopt_encodeVertexBufferBound(3, 12));
    stream.resize(meshopt_encodeVertexBuffer(stream.data(), stream.size(), numbers.data(), 3, 12));
    return bytes_of(stream);
}

std::string meshopt_file(const std::string& stream, const std::string& fields) {
    return three_keys()
        .view(stream, R"(,"extensions":{"EXT_meshopt_compression":{"buffer":0,"byteOffset":12,
              "byteLength":)" +
                          std::to_string(stream.size()) + ',' + fields + "}}")
        .accessor(std::string(three_vectors) + R"("bufferView":1)")
        .glb(animated_node("translation"));
}

}  // namespace

TEST_CASE("normalised integer rotations are decoded") {
    const auto turned_x = [](const std::string& bytes, int component) -> glm::vec3 {
        Draft draft = Draft().floats("SCALAR", {0});
        draft.packed(bytes, component, "VEC4", 1, R"(,"normalized":true)");
        return world_at(load(draft.glb(animated_node("rotation"))), 0)[0];
    };
    expect_near(turned_x(bytes_of<std::int16_t>({0, 0, 23170, 23170}), 5122), {0, 1, 0});
    expect_near(turned_x(bytes_of<std::int8_t>({0, 0, 90, 90}), 5120), {0, 1, 0});
    expect_near(turned_x(bytes_of<std::uint8_t>({0, 0, 180, 180}), 5121), {0, 1, 0});
    expect_near(turned_x(bytes_of<std::int8_t>({0, 0, -128, 127}), 5120), {0, -1, 0});
}

TEST_CASE("integers are scaled only where the accessor says so") {
    const auto decoded = [](std::string_view fields) -> glm::vec3 {
        Draft draft = Draft().floats("SCALAR", {0});
        draft.packed(bytes_of<std::int8_t>({-128, 127, 0}), 5120, "VEC3", 1, fields);
        return world_at(load(draft.glb(animated_node("translation"))), 0)[3];
    };
    expect_near(decoded(R"(,"normalized":true)"), {-1, 1, 0});
    expect_near(decoded(""), {-128, 127, 0});
}

TEST_CASE("a stride is followed, and the last element needs no padding") {
    const auto file = [](std::size_t view_size) {
        return Draft()
            .floats("SCALAR", {0, 1})
            .view(bytes_of<float>({9, 1, 2, 3, 9, 4, 5, 6}).substr(0, view_size),
                  R"(,"byteStride":16)")
            .accessor(
                R"("bufferView":1,"byteOffset":4,"componentType":5126,"type":"VEC3","count":2)")
            .gltf(animated_node("translation"));
    };
    expect_near(world_at(load(file(32)), 0)[3], {1, 2, 3});
    expect_near(world_at(load(file(32)), 1)[3], {4, 5, 6});
    expect_refused(file(31), "accessors[1] needs 32 bytes, but its bufferView has 31");
}

TEST_CASE("a sparse accessor replaces elements of its view, or of zeros") {
    for (const float base : {0.0F, 7.0F}) {
        const gltf::Model model = load(sparse_file(1, base == 0 ? "" : R"("bufferView":3,)"));
        expect_near(world_at(model, 0)[3], glm::vec3(base));
        expect_near(world_at(model, 1)[3], {1, 2, 3});
        expect_near(world_at(model, 2)[3], glm::vec3(base));
    }
    expect_refused(sparse_file(3, ""), "accessors[1] has a sparse index of 3");
}

TEST_CASE("a meshopt view is decompressed, and checked before the decoder sees it") {
    const std::string stream = compressed_translations({1, 2, 3, 4, 5, 6, 7, 8, 9});
    const std::string sound = R"("count":3,"byteStride":12,"mode":"ATTRIBUTES")";
    expect_near(world_at(load(meshopt_file(stream, sound)), 1)[3], {4, 5, 6});

    const auto refused = [](const std::string& file, const std::string& cause) {
        expect_refused(file, "bufferViews[1].extensions.EXT_meshopt_compression" + cause);
    };
    refused(meshopt_file(stream.substr(0, 9), sound), " has compressed data that is corrupt");
    refused(meshopt_file(stream, sound + R"(,"filter":"QUATERNION")"), ".filter does not suit");
    refused(meshopt_file(stream, R"("count":3,"byteStride":0,"mode":"ATTRIBUTES")"), ".mode");
    refused(meshopt_file(stream, R"("count":4,"byteStride":4,"mode":"TRIANGLES")"), ".mode");
    refused(meshopt_file(stream, R"("count":60000000,"byteStride":256,"mode":"ATTRIBUTES")"),
            " takes the decoded data past the limit");
}

TEST_CASE("a bad accessor is refused, naming it") {
    const auto refused = [](const std::string& fields, std::string_view cause) {
        expect_refused(three_keys().accessor(fields).glb(animated_node("translation")), cause);
    };
    const std::string vectors(three_vectors);
    refused(vectors + R"("bufferView":5)", "accessors[1].bufferView is 5");
    refused(vectors + R"("bufferView":0,"byteOffset":18446744073709551612)",
            "accessors[1].byteOffset is too large");
    refused(vectors + R"("sparse":{"count":4})", "accessors[1].sparse.count is greater");
    refused(R"("componentType":5124,"type":"VEC3","count":3)",
            "accessors[1].componentType is 5124");
    refused(R"("componentType":5126,"type":"VEC3")", "accessors[1].count is missing");
    refused(R"("componentType":5126,"type":"VEC4","count":3)",
            "animations[0].samplers[0].output must be VEC3, but accessors[1] is VEC4");
}

TEST_CASE("a view that meshoptimizer cannot decode is read from its uncompressed fallback") {
    const std::string extension = R"(,"extensions":{"KHR_meshopt_compression":{"buffer":0,
        "byteLength":4,"mode":"ATTRIBUTES","byteStride":12,"count":2,"filter":"OF_THE_FUTURE"}})";
    const Draft draft =
        Draft()
            .floats("SCALAR", {0, 2})
            .view(bytes_of<float>({0, 0, 0, 8, 0, 0}), extension)
            .accessor(R"("bufferView":1,"componentType":5126,"type":"VEC3","count":2)");
    std::string file = draft.gltf(animated_node("translation"));
    expect_near(world_at(load(file), 1)[3], {4, 0, 0});

    const auto replace = [&](std::string_view part, std::string_view with) {
        file.replace(file.find(part), part.size(), with);
    };
    replace(R"("buffer":0,"byteOffset":8)", R"("buffer":1)");
    replace(R"(}],"bufferViews")", R"(},{"byteLength":24}],"bufferViews")");
    expect_in(try_load(file).message(),
              "which is not supported, and there is no uncompressed fallback");
}
