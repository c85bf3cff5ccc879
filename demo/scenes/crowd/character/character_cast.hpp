#pragma once

#include "scenes/crowd/cast.hpp"
#include "scenes/crowd/character/handheld.hpp"
#include "scenes/crowd/character/measures.hpp"
#include "scenes/crowd/character/roles.hpp"
#include "scenes/viewer/clip_list.hpp"

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace demo {

/// People who are all the character of a glTF file. It is made the size of a person, and turned so
/// that it walks forwards.
class CharacterCast final : public Cast {
public:
    /// Finds the clips by their names, among its own and those of `clip_files`. Throws as
    /// `ClipList::borrow` does, and if the model has nothing to draw or too many nodes to be
    /// compact.
    CharacterCast(orrery::gltf::Model model, std::span<const std::filesystem::path> clip_files);

    void pose(const PoseRequest& request, Timings& timings) override;

    /// Gives a role to one of the file's clips, or to none, and measures the character again.
    void choose(Role role, std::optional<std::size_t> clip);
    std::optional<std::size_t> chosen(Role role) const {
        return chosen_[static_cast<std::size_t>(role)];
    }

    std::span<const std::string> clip_names() const { return clip_names_; }

    /// The metres a second of a gait at its own pace; 0 if that could not be measured.
    float speed(Role role) const { return speeds_[static_cast<std::size_t>(role)]; }

    bool has_handheld() const { return !handheld_.empty(); }

    /// What is amiss with the file, or with the chosen clips.
    const std::vector<std::string>& warnings() const { return warnings_; }

    ModelParts parts;

    /// Whether each hand holds just one of its `Handheld` things.
    bool one_thing_a_hand = true;

private:
    using Cycles = std::array<std::optional<Cycle>, role_names.size()>;

    void measure();
    std::optional<Cycle> cycle_of(Role role);
    void stand(const Cycles& cycles);
    void add_gait(Role role, const Cycle& cycle);
    void find_bound();

    ClipList clips_{parts.model()};
    std::vector<std::string> file_warnings_ = parts.warnings();
    std::vector<std::string> clip_names_;
    std::array<std::optional<std::size_t>, role_names.size()> chosen_;
    std::array<float, role_names.size()> speeds_{};
    std::vector<std::string> warnings_;
    Mannequin mannequin_{parts};
    Handheld handheld_{parts};
    std::vector<std::uint32_t> costumes_;  ///< Of those who are posed.
    float extent_ = 1;                     ///< The longest side, as a share of the height.
};

}  // namespace demo
