#include "lib/gltf/fixtures.hpp"

#include "support/catch.hpp"

#include <orrery/animation.hpp>

#include <fstream>
#include <random>

namespace fixtures {
namespace {

std::string joined(const std::vector<std::string>& entries) {
    std::string text;
    for (const std::string& entry : entries) {
        text += (text.empty() ? "" : ",") + entry;
    }
    return text;
}

std::string word(std::size_t value) {
    return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)});
}

}  // namespace

std::string base64(std::string_view bytes) {
    std::string text;
    for (std::size_t first = 0; first < bytes.size(); first += 3) {
        const std::string_view group = bytes.substr(first, 3);
        unsigned bits = 0;
        for (std::size_t place = 0; place < group.size(); ++place) {
            bits |= unsigned{static_cast<unsigned char>(group[place])} << (16 - 8 * place);
        }
        const char* digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        for (std::size_t place = 0; place < 4; ++place) {
            text += place <= group.size() ? digits[bits >> (18 - 6 * place) & 63] : '=';
        }
    }
    return text;
}

std::string repeated(std::string_view entry, std::size_t count) {
    std::string text;
    for (std::size_t index = 0; index < count; ++index) {
        text.append(index == 0 ? "" : ",").append(entry);
    }
    return text;
}

std::string gltf_with(std::string_view fields) {
    return R"({"asset":{"version":"2.0"},)" + std::string(fields) + "}";
}

Draft& Draft::view(const std::string& bytes, std::string_view fields) {
    views_.push_back(R"({"buffer":0,"byteOffset":)" + std::to_string(buffer_.size()) +
                     R"(,"byteLength":)" + std::to_string(bytes.size()) + std::string(fields) +
                     "}");
    buffer_ += bytes;
    buffer_.resize((buffer_.size() + 3) / 4 * 4);
    return *this;
}

Draft& Draft::accessor(std::string_view fields) {
    accessors_.push_back('{' + std::string(fields) + '}');
    return *this;
}

Draft& Draft::packed(const std::string& bytes, int component, std::string_view type,
                     std::size_t count, std::string_view fields) {
    accessor(R"("bufferView":)" + std::to_string(views_.size()) + R"(,"componentType":)" +
             std::to_string(component) + R"(,"type":")" + std::string(type) + R"(","count":)" +
             std::to_string(count) + std::string(fields));
    return view(bytes);
}

Draft& Draft::floats(std::string_view type, const std::vector<float>& numbers) {
    const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    return packed(bytes_of(numbers), 5126, type, numbers.size() / width);
}

std::string Draft::json(std::string_view fields, const std::string& buffer_fields) const {
    return gltf_with(R"("buffers":[{"byteLength":)" + std::to_string(buffer_.size()) +
                     buffer_fields + R"(}],"bufferViews":[)" + joined(views_) +
                     R"(],"accessors":[)" + joined(accessors_) + "]," + std::string(fields));
}

std::string Draft::gltf(std::string_view fields, std::string uri) const {
    if (uri.empty()) {
        uri = "data:application/octet-stream;base64," + base64(buffer_);
    }
    return json(fields, R"(,"uri":")" + uri + '"');
}

std::string Draft::glb(std::string_view fields) const {
    std::string text = json(fields, "");
    text.resize((text.size() + 3) / 4 * 4, ' ');
    return "glTF" + word(2) + word(28 + text.size() + buffer_.size()) + word(text.size()) + "JSON" +
           text + word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
}

std::string animated_node(std::string_view path, std::string_view interpolation) {
    return R"("nodes":[{}],"animations":[{"samplers":[{"input":0,"output":1,"interpolation":")" +
           std::string(interpolation) +
           R"("}],"channels":[{"sampler":0,"target":{"node":0,"path":")" + std::string(path) +
           R"("}}]}])";
}

Draft slide() { return Draft().floats("SCALAR", {0, 2}).floats("VEC3", {0, 0, 0, 8, 0, 0}); }

Folder::Folder() {
    do {
        path_ = std::filesystem::temp_directory_path() /
                ("orrery-test-" + std::to_string(std::random_device()()));
    } while (!std::filesystem::create_directory(path_));
}

Folder::~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Folder::operator/(std::string_view name) const {
    return path_ / std::u8string(name.begin(), name.end());
}

std::filesystem::path Folder::write(std::string_view name, std::string_view content) const {
    std::filesystem::path file = *this / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << content;
    return file;
}

orrery::Result<orrery::gltf::Model> try_load(std::string_view file,
                                             const orrery::gltf::LoadOptions& options) {
    return orrery::gltf::load_from_memory(std::as_bytes(std::span(file)), "model.gltf", options);
}

orrery::gltf::Model expect_model(const orrery::Result<orrery::gltf::Model>& result) {
    INFO(result.message());
    REQUIRE(static_cast<bool>(result));
    return *result;
}

orrery::gltf::Model load(std::string_view file, const orrery::gltf::LoadOptions& options) {
    return expect_model(try_load(file, options));
}

void expect_in(const std::string& text, std::string_view part) {
    INFO('"' << text << "\" should have \"" << part << '"');
    CHECK(text.find(part) != std::string::npos);
}

void expect_refused(std::string_view file, std::string_view cause) {
    expect_in(try_load(file).message(), "model.gltf: " + std::string(cause));
}

void expect_warning(const orrery::gltf::Model& model, std::string_view part) {
    expect_in(joined({model.warnings().begin(), model.warnings().end()}), part);
}

void expect_near(const glm::vec3& actual, const glm::vec3& expected) {
    INFO(actual.x << ' ' << actual.y << ' ' << actual.z << " should be " << expected.x << ' '
                  << expected.y << ' ' << expected.z);
    CHECK(glm::distance(actual, expected) < 1e-5F);
}

glm::mat4 world_at(const orrery::gltf::Model& model, double time, std::size_t node) {
    REQUIRE(!model.animations().empty());
    orrery::Hierarchy scene;
    orrery::Rig rig(model.skeleton());
    const orrery::Instance instance = rig.spawn(scene);
    REQUIRE(
        rig.play(scene, instance,
                 {.clip = model.animations()[0].clip, .time = time, .wrap = orrery::Wrap::clamp}));
    REQUIRE(rig.advance(scene, 0));
    return scene.world(rig.joint(instance, node));
}

}  // namespace fixtures
