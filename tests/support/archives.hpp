// Archives written from the manual's account of the format, with none of the library's code.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

namespace orrery::test {

using Bytes = std::vector<std::byte>;

class ArchiveBody {
public:
    ArchiveBody() = default;
    explicit ArchiveBody(std::span<const std::byte> bytes) : bytes_(bytes.begin(), bytes.end()) {}

    /// That of a whole archive.
    static ArchiveBody of(std::span<const std::byte> archive) {
        return ArchiveBody(archive.subspan(24, archive.size() - 40));
    }

    ArchiveBody& u32(std::initializer_list<std::uint32_t> values) {
        return add<std::uint32_t>(values);
    }
    ArchiveBody& u64(std::initializer_list<std::uint64_t> values) {
        return add<std::uint64_t>(values);
    }
    ArchiveBody& f32(std::initializer_list<float> values) { return add<std::uint32_t>(values); }
    ArchiveBody& f64(std::initializer_list<double> values) { return add<std::uint64_t>(values); }

    /// Writes `other` over the bytes from `offset` on.
    ArchiveBody& patch(std::size_t offset, const ArchiveBody& other) {
        for (const std::byte byte : other.bytes_) {
            bytes_.at(offset++) = byte;
        }
        return *this;
    }

    /// With a header and a checksum.
    Bytes sealed(std::string_view kind, std::uint32_t version = 1) const {
        ArchiveBody all;
        all.text("\x89ORRERY\n").text(kind).u32({version}).u64({bytes_.size() + 40});
        all.bytes_.insert(all.bytes_.end(), bytes_.begin(), bytes_.end());
        std::uint64_t first = 0, second = 0;
        for (std::size_t at = 0; at + 4 <= all.bytes_.size(); at += 4) {
            for (std::size_t byte = 0; byte < 4; ++byte) {
                first += static_cast<std::uint64_t>(all.bytes_[at + byte]) << 8 * byte;
            }
            second += first;
        }
        return all.u64({first, second}).bytes_;
    }

private:
    template <class Bits, class T>
    ArchiveBody& add(std::initializer_list<T> values) {
        for (const T value : values) {
            for (std::size_t byte = 0; byte < sizeof(Bits); ++byte) {
                bytes_.push_back(static_cast<std::byte>(std::bit_cast<Bits>(value) >> 8 * byte));
            }
        }
        return *this;
    }

    ArchiveBody& text(std::string_view letters) {
        for (const char letter : letters) {
            bytes_.push_back(static_cast<std::byte>(letter));
        }
        return *this;
    }

    Bytes bytes_;
};

}  // namespace orrery::test
