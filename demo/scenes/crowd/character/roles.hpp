// Which of a file's clips a crowd can use, going by their names.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace demo {

enum class Role : std::uint8_t { idle, walk, run };
inline constexpr std::array role_names{"idle", "walk", "run"};

/// The words of a name, in lower case: "rig|slowWalk_02" has "rig", "slow" and "walk".
std::vector<std::string> words_of(std::string_view name);

/// The position of the plainest name that has a word for `role`: "Walking_A" rather than
/// "Walk_Tired", and never "Walk_Backwards" or "WalkJump".
std::optional<std::size_t> find_role(std::span<const std::string> names, Role role);

}  // namespace demo
