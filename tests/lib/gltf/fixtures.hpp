// glTF files that the tests write themselves, and what the tests ask of any model.
#pragma once

#include <orrery/gltf.hpp>

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fixtures {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string base64(std::string_view bytes);

/// `entry`, `count` times, with commas between.
std::string repeated(std::string_view entry, std::size_t count);

/// A whole file from its other top-level fields, of which there must be some.
std::string gltf_with(std::string_view fields);

/// A file with one buffer. Views and accessors are numbered in the order in which they are added.
class Draft {
public:
    /// `fields` are further JSON fields, each after a comma.
    Draft& view(const std::string& bytes, std::string_view fields = "");
    Draft& accessor(std::string_view fields);

    /// An accessor with a view of its own.
    Draft& packed(const std::string& bytes, int component, std::string_view type, std::size_t count,
                  std::string_view fields = "");
    Draft& floats(std::string_view type, const std::vector<float>& numbers);

    const std::string& buffer() const { return buffer_; }

    /// With the other top-level `fields`. By default the buffer is in a data URI.
    std::string gltf(std::string_view fields, std::string uri = "") const;
    std::string glb(std::string_view fields) const;

private:
    std::string json(std::string_view fields, const std::string& buffer_fields) const;

    std::string buffer_;
    std::vector<std::string> views_;
    std::vector<std::string> accessors_;
};

/// The fields of one node and an animation of it, from accessors 0 (times) and 1 (values).
std::string animated_node(std::string_view path, std::string_view interpolation = "LINEAR");

/// For `animated_node("translation")`: from x = 0 to x = 8 in two seconds.
Draft slide();

/// A new temporary folder, which goes when this does.
class Folder {
public:
    Folder();
    ~Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;

    /// `name` is UTF-8, and may have folders in it.
    std::filesystem::path operator/(std::string_view name) const;
    std::filesystem::path write(std::string_view name, std::string_view content) const;

private:
    std::filesystem::path path_;
};

/// From memory, as "model.gltf".
orrery::Result<orrery::gltf::Model> try_load(std::string_view file,
                                             const orrery::gltf::LoadOptions& options = {});

/// Fails the test if there is no model.
orrery::gltf::Model expect_model(const orrery::Result<orrery::gltf::Model>& result);
orrery::gltf::Model load(std::string_view file, const orrery::gltf::LoadOptions& options = {});

void expect_in(const std::string& text, std::string_view part);
void expect_refused(std::string_view file, std::string_view cause);
void expect_warning(const orrery::gltf::Model& model, std::string_view part);
void expect_near(const glm::vec3& actual, const glm::vec3& expected);

/// The world of `node` at `time` in the first animation.
glm::mat4 world_at(const orrery::gltf::Model& model, double time, std::size_t node = 0);

}  // namespace fixtures
