#pragma once

#include <orrery/gltf/model.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace demo {

/// A model's own clips, and then those that it has borrowed from other files.
class ClipList {
public:
    struct Entry {
        std::string name;
        std::string file;  ///< Empty for one of the model's own.
        orrery::Clip clip;
    };

    explicit ClipList(const orrery::gltf::Model& model);

    /// Adds the clips of `file`, fitted to the model's body, and says in `warnings` what
    /// had no match. Throws `std::runtime_error` if the file cannot be read or no clip binds.
    void borrow(const std::filesystem::path& file, std::vector<std::string>& warnings);

    std::span<const Entry> entries() const { return entries_; }

    /// The rest pose, for no index.
    orrery::Clip clip(std::optional<std::size_t> index) const;

    /// The entries whose name or file contains `text`, in either case.
    std::vector<std::size_t> matching(std::string_view text) const;

    /// Among the clips of the last file. A walk shows a character best; failing that, anything that
    /// moves.
    std::optional<std::size_t> opening_clip() const;

private:
    orrery::Skeleton skeleton_;
    std::vector<Entry> entries_;
    std::size_t last_file_start_ = 0;
};

/// Whether `file` has no mesh, and has a clip that binds to `skeleton`.
bool holds_only_clips_for(const std::filesystem::path& file, const orrery::Skeleton& skeleton);

}  // namespace demo
