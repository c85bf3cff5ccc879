#pragma once

#include "support/archives.hpp"

#include <fstream>
#include <string>

namespace orrery::test {

/// A file of version1/, or of another version's folder.
inline Bytes read_sample(const std::string& name, int version = 1) {
    std::ifstream file(ORRERY_ARCHIVE_SAMPLES "/version" + std::to_string(version) + "/" + name,
                       std::ios::binary);
    Bytes bytes;
    for (char letter = 0; file.get(letter);) {
        bytes.push_back(static_cast<std::byte>(letter));
    }
    return bytes;
}

}  // namespace orrery::test
