#include "support/shared.hpp"

#include <cstdio>

namespace orrery::test {
namespace {

bool missing_shared_data = false;

}  // namespace

std::optional<std::filesystem::path> find_shared(std::string_view name) {
    const std::filesystem::path path = std::filesystem::path(ORRERY_SHARED_DIR) / name;
    if (std::filesystem::exists(path)) {
        return path;
    }
    std::fprintf(stderr, "Skipping a test, since there is no %s\n", path.string().c_str());
    missing_shared_data = true;
    return std::nullopt;
}

bool shared_data_was_missing() { return missing_shared_data; }

}  // namespace orrery::test
