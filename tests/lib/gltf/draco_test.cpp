#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"
#include "support/shared.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

using namespace fixtures;
using namespace orrery;

namespace {

const gltf::LoadOptions with_draco{
    .meshes = gltf::Need::required, .materials = true, .draco = true};

// From draco_encoder 1.5.5, at levels 0 and 7: a unit square that faces +z, whose texture
// coordinates are (x / 2, y / 4). Positions have the id 0, those 1, and normals 2.
constexpr std::string_view sequential_square =
    "445241434f02020100000002040100010201030201030009030000030902000101090300020202030001010003"
    "030130011003002882881100000000ff070000000101000b0301301f01100300288224c0ff0100000000ff0300"
    "00000301010180010138fff7010803009884ff0000007f0000000000000000000000000000000000803f0b0000"
    "0000000000000000003f0a08";
constexpr std::string_view edgebreaker_square =
    "445241434f02020101000000040202020000011fff0111ff0111ff011103ff0000000000010000010009030000"
    "02010309020001020101090300020301010100030301300110030024824a0400000000ff070000000000000000"
    "0000000000000000803f0b050101000b23011001300300288200fc1fc0ff00f6d71f0002000000800280700000"
    "0000ff03000000000000000000000000003f0a06030101010101400100ff0000007f000000ff02444008";

std::string from_hex(std::string_view digits) {
    std::string bytes;
    for (std::size_t place = 0; place < digits.size(); place += 2) {
        bytes += static_cast<char>(std::stoi(std::string(digits.substr(place, 2)), nullptr, 16));
    }
    return bytes;
}

std::string draco_file(const std::string& stream,
                       const std::string& ids = R"("POSITION":0,"TEXCOORD_0":1,"NORMAL":2)") {
    return Draft()
        .view(stream)
        .accessor(R"("componentType":5126,"type":"VEC3","count":4)")
        .accessor(R"("componentType":5126,"type":"VEC2","count":4)")
        .glb(R"("meshes":[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":0,"TEXCOORD_0":1},
            "extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{)" +
             ids + "}}}}]}]");
}

glm::vec3 corner_of(const gltf::Primitive& primitive, std::size_t corner) {
    return glm::make_vec3(primitive.positions[primitive.indices[corner]].data());
}

/// Checks, in a build without Draco, that the load says so.
bool lacks_draco() {
    if (!gltf::has_draco()) {
        expect_in(try_load(draco_file("DRACO"), with_draco).message(), "ORRERY_USE_DRACO");
    }
    return !gltf::has_draco();
}

}  // namespace

TEST_CASE("a Draco mesh is decoded if that is asked for") {
    const std::string file = draco_file(from_hex(GENERATE(sequential_square, edgebreaker_square)));
    expect_warning(fixtures::load(file), "only with LoadOptions::draco");
    if (lacks_draco()) {
        return;
    }
    const gltf::Model model = fixtures::load(file, with_draco);
    const gltf::Primitive& square = model.meshes()[0].primitives.at(0);
    REQUIRE((square.positions.size() == 4 && square.indices.size() == 6));
    REQUIRE((square.normals.size() == 4 && square.texture_coordinates.size() == 4));
    for (const std::size_t first : {0, 3}) {
        const glm::vec3 start = corner_of(square, first);
        expect_near(
            glm::cross(corner_of(square, first + 1) - start, corner_of(square, first + 2) - start),
            {0, 0, 1});
    }
    // The encoder kept 10 bits of each coordinate.
    for (std::size_t vertex = 0; vertex < 4; ++vertex) {
        const auto [u, v] = square.texture_coordinates[vertex];
        CHECK(u == Approx(square.positions[vertex][0] / 2).margin(1e-3));
        CHECK(v == Approx(square.positions[vertex][1] / 4).margin(1e-3));
        CHECK(square.normals[vertex][2] == Approx(1).margin(1e-3));
    }
}

TEST_CASE("Draco data that is cut short or is not as the file says is refused") {
    if (lacks_draco()) {
        return;
    }
    std::string stream = from_hex(edgebreaker_square);
    const auto refusal = [](const std::string& file) {
        return try_load(file, with_draco).message();
    };
    for (std::size_t size = 0; size < stream.size(); size += 7) {
        expect_in(refusal(draco_file(stream.substr(0, size))), "compressed data that is corrupt");
    }
    expect_in(refusal(draco_file(stream, R"("POSITION":9)")), "POSITION names no usable attribute");
    expect_in(refusal(draco_file(stream, R"("POSITION":1)")),
              "POSITION is VEC3, but its compressed elements have 2 numbers");
    stream[5] = 3;
    expect_in(refusal(draco_file(stream)), "version 3.2, and only 2.2 is read");
}

TEST_CASE("Draco's triangles and attributes are held to the budget before they are decoded") {
    if (lacks_draco()) {
        return;
    }
    constexpr std::string_view cause = "compression takes the decoded data past the limit";
    // A head that claims 2^22 vertices and triangles, and nothing after it.
    const std::string head = from_hex("445241434f0202010100000080808002808080020080808002");
    expect_in(try_load(draco_file(head), with_draco).message(), cause);

    // Room for the triangles, in a stream that ends once it has declared its attributes.
    gltf::LoadOptions tight = with_draco;
    tight.limits = {.decoded_bytes = 150, .decoded_bytes_per_file_byte = 0};
    expect_in(try_load(draco_file(from_hex(sequential_square).substr(0, 37)), tight).message(),
              cause);
}

TEST_CASE("a skinned character in Draco is its uncompressed self", "[shared]") {
    const auto corpus = test::find_shared("gltf");
    if (!corpus || lacks_draco()) {
        return;
    }
    const gltf::Model plain =
        expect_model(gltf::load(*corpus / "CesiumMan/CesiumMan.gltf", with_draco));
    const gltf::Model packed =
        expect_model(gltf::load(*corpus / "CesiumMan-draco/CesiumMan-draco.gltf", with_draco));
    // The encoder reorders vertices, so this compares a mean over the corners of the triangles.
    const auto mean = [](const gltf::Model& model) {
        const gltf::Primitive& mesh = model.meshes()[0].primitives.at(0);
        REQUIRE((mesh.indices.size() == 14'016 && !mesh.joints.empty() &&
                 !mesh.texture_coordinates.empty()));
        glm::dvec3 sum(0);
        for (const std::uint32_t vertex : mesh.indices) {
            double joint = 0;
            for (std::size_t place = 0; place < 4; ++place) {
                joint += double{mesh.weights[vertex][place]} * mesh.joints[vertex][place];
            }
            const double height = mesh.positions[vertex][2];
            sum += height * glm::dvec3(joint, mesh.texture_coordinates[vertex][0], height);
        }
        return sum / static_cast<double>(mesh.indices.size());
    };
    CHECK(glm::distance(mean(plain), mean(packed)) < 0.01);
}
