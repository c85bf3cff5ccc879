// All the reader's dealings with the file system.
#pragma once

#include "gltf/budget.hpp"
#include "gltf/faults.hpp"
#include "gltf/text.hpp"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::gltf {

/// Fails on anything but a regular file, since a pipe or a device may never end. Messages start
/// with `subject`.
std::vector<std::byte> read_file(const std::filesystem::path& path, const std::string& subject,
                                 Budget& budget);

/// The files that a model may name.
class BufferFiles {
public:
    /// Paths start from `folder`. If that is empty, no file may be read.
    BufferFiles(const std::filesystem::path& folder, const std::filesystem::path& also_allowed,
                Budget& budget);

    /// The bytes last as long as this does. Fails with `Unusable` if `uri` is a URL, leads outside
    /// the folders, or names nothing that can be read.
    Bytes read(const Json& uri);

private:
    std::filesystem::path locate(std::string relative, const std::string& subject) const;

    std::filesystem::path folder_;
    std::filesystem::path also_allowed_;
    Budget& budget_;
    Memo<std::filesystem::path, std::vector<std::byte>> contents_;
};

}  // namespace orrery::gltf
