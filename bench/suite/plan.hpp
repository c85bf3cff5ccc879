#pragma once

#include "characters/character.hpp"
#include "harness/case.hpp"
#include "harness/machine.hpp"

#include <array>
#include <cstddef>
#include <vector>

namespace bench {

inline constexpr std::size_t tiny = 256;
inline constexpr std::size_t standard = 131'072;
inline constexpr std::size_t million = 1'048'576;
inline constexpr std::size_t ten_million = 10'000'000;
inline constexpr std::size_t few_siblings = 4096;
inline constexpr std::size_t seen_characters = 2048;
inline constexpr std::size_t finished_characters = 5000;
inline constexpr std::size_t unseen_characters = 100'000;
inline constexpr std::array<std::size_t, 2> ragdoll_links{5, 500};

struct PlanOptions {
    bool full = false;                    ///< More sizes, depths, shares and thread counts.
    std::size_t max_nodes = ten_million;  ///< Larger scenes shrink to this; at least `tiny`.
    Cores cores{};
    std::size_t cache_bytes = 0;              ///< Of the last level, if known.
    std::vector<CharacterFile> characters{};  ///< To animate beside the humanoid.
};

/// Every case, with no two of one name. It reads the characters' files, but builds no scene.
std::vector<Group> plan(const PlanOptions& options);

}  // namespace bench
