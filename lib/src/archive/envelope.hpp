// What archives of every kind and version share. docs/saving.md gives the format, which is kept for
// good: a change to a body is a new version, and the old one still loads.
//
//     magic 8 | kind 4 | version 4 | length 8 | body | checksum 16
#pragma once

#include "binding/edits.hpp"
#include "maths/input.hpp"

#include <orrery/detail/archive_calls.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace orrery::detail {

// So a value is stored as it lies in memory. Only numbers are, and structs of numbers of one size.
static_assert(std::endian::native == std::endian::little && std::numeric_limits<float>::is_iec559 &&
              std::numeric_limits<double>::is_iec559);

struct ArchiveKind {
    std::array<char, 4> name;
    std::uint32_t version;  ///< The newest, which is the one that is written.
};

inline constexpr std::size_t archive_header_size = 24, archive_checksum_size = 16;

/// An array within an archive, which may lie at any address.
template <class T, class Byte = const std::byte>
class Column {
public:
    Column() = default;
    Column(Byte* bytes, std::size_t size) : bytes_(bytes), size_(size) {}

    std::size_t size() const { return size_; }
    T operator[](std::size_t position) const { return read<T>(bytes_ + position * sizeof(T)); }
    void set(std::size_t position, const T& value) const {
        std::memcpy(bytes_ + position * sizeof(T), &value, sizeof(T));
    }
    void copy(std::size_t first, std::span<T> to) const {
        std::memcpy(static_cast<void*>(to.data()), bytes_ + first * sizeof(T), to.size_bytes());
    }

private:
    Byte* bytes_ = nullptr;
    std::size_t size_ = 0;
};

/// Appends to a body. Throws if there is no memory.
class ArchiveWriter {
public:
    ArchiveWriter() {
        bytes_.reserve(256);  // Without spare room, GCC 15 sees an overrun in the first `put`.
        bytes_.resize(archive_header_size);
    }

    /// Makes room for `bytes` more, and the checksum. A column is valid only while this lasts.
    void reserve(std::size_t bytes) {
        bytes_.reserve(bytes_.size() + bytes + archive_checksum_size);
    }

    template <class T>
    Column<T, std::byte> column(std::size_t size) {
        static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % 4 == 0);
        const std::size_t start = bytes_.size();
        bytes_.resize(start + size * sizeof(T));
        return {bytes_.data() + start, size};
    }

    template <class T>
    void put(const T& value) {
        column<T>(1).set(0, value);
    }

    /// Puts the header and the checksum round the body.
    ORRERY_API std::vector<std::byte> finish(const Scene& scene, const ArchiveKind& kind) &&;

private:
    std::vector<std::byte> bytes_;
};

/// Runs `write_body(writer)`, and turns a lack of memory into a refusal.
template <class WriteBody>
Saved write_archive(const Scene& scene, const ArchiveKind& kind,
                    const WriteBody& write_body) noexcept {
    try {
        ArchiveWriter writer;
        write_body(writer);
        return std::move(writer).finish(scene, kind);
    } catch (const std::exception&) {
        // Short enough for a string to hold without allocating.
        return Saved::failure(refuse(scene, "save", {Error::no_memory}).message());
    }
}

/// Reads a body from its start. Past its end it gives default values and empty columns.
class ArchiveReader {
public:
    /// Checks all but the body.
    ORRERY_API Error open(const Scene& scene, std::span<const std::byte> archive,
                          const ArchiveKind& kind) noexcept;

    template <class T>
    Column<T> column(std::size_t size) {
        if (size > rest_.size() / sizeof(T)) {
            overrun_ = true;
            size = 0;
        }
        return {std::exchange(rest_, rest_.subspan(size * sizeof(T))).data(), size};
    }

    template <class T>
    T take() {
        const Column<T> one = column<T>(1);
        return one.size() == 1 ? one[0] : T{};
    }

    /// Whether more was asked for than there is.
    bool overrun() const { return overrun_; }
    std::uint32_t version() const { return version_; }

    bool more() const { return !rest_.empty() && !overrun_; }

private:
    std::span<const std::byte> rest_;
    std::uint32_t version_ = 0;
    bool overrun_ = false;
};

}  // namespace orrery::detail
