#include "archive/envelope.hpp"

#include <algorithm>
#include <atomic>

namespace orrery::detail {
namespace {

/// The high bit and the line feed show a transfer that took the bytes for text.
constexpr std::array<unsigned char, 8> archive_magic{0x89, 'O', 'R', 'R', 'E', 'R', 'Y', '\n'};

struct ArchiveHeader {
    std::array<unsigned char, 8> magic;
    std::array<char, 4> kind;
    std::uint32_t version;
    std::uint64_t length;
};
static_assert(sizeof(ArchiveHeader) == archive_header_size);

/// Fletcher's two sums, of 32-bit words and modulo 2^64.
using Checksum = std::array<std::uint64_t, 2>;
static_assert(sizeof(Checksum) == archive_checksum_size);

struct Summing {
    Column<std::uint32_t> words;
    mutable std::atomic<std::uint64_t> plain = 0, running = 0;
};

/// The second sum counts each word once for every word from it to the end, so ranges add up in any
/// order.
void sum_words(const void* context, std::size_t first, std::size_t count) noexcept {
    const auto& sums = *static_cast<const Summing*>(context);
    const Column<std::uint32_t> words = sums.words;
    // Every eighth word has sums of its own, which a compiler keeps in vectors.
    constexpr std::size_t lanes = 8;
    std::uint64_t plains[lanes] = {}, runnings[lanes] = {};
    std::size_t word = first;
    for (; word + lanes <= first + count; word += lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            plains[lane] += words[word + lane];
            runnings[lane] += plains[lane];
        }
    }
    std::uint64_t plain = 0, running = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        plain += plains[lane];
        running += lanes * runnings[lane] - lane * plains[lane];
    }
    for (; word < first + count; ++word) {
        plain += words[word];
        running += plain;
    }
    sums.plain += plain;
    sums.running += running + plain * (words.size() - first - count);
}

Checksum checksum_of(const Scene& scene, std::span<const std::byte> bytes) {
    constexpr std::size_t grain = 65'536;
    const Summing sums{{bytes.data(), bytes.size() / 4}};
    parallel_for(scene, sums.words.size(), grain, sum_words, &sums);
    return {sums.plain, sums.running};
}

}  // namespace

std::vector<std::byte> ArchiveWriter::finish(const Scene& scene, const ArchiveKind& kind) && {
    const ArchiveHeader header{archive_magic, kind.name, kind.version,
                               bytes_.size() + archive_checksum_size};
    std::memcpy(bytes_.data(), &header, sizeof header);
    put(checksum_of(scene, bytes_));
    return std::move(bytes_);
}

Error ArchiveReader::open(const Scene& scene, std::span<const std::byte> archive,
                          const ArchiveKind& kind) noexcept {
    const std::size_t known = std::min(archive.size(), archive_magic.size());
    if (!std::ranges::equal(archive.first(known),
                            std::as_bytes(std::span(archive_magic)).first(known))) {
        return Error::not_an_archive;
    }
    if (archive.size() < archive_header_size + archive_checksum_size) {
        return Error::short_archive;
    }
    const auto header = read<ArchiveHeader>(archive.data());
    if (archive.size() < header.length) {
        return Error::short_archive;
    }
    // Before the kind and the version, so that damage to those is called what it is.
    const std::span<const std::byte> summed = archive.first(archive.size() - archive_checksum_size);
    if (archive.size() != header.length || archive.size() % 4 != 0 || header.version == 0 ||
        checksum_of(scene, summed) != read<Checksum>(summed.data() + summed.size())) {
        return Error::damaged_archive;
    }
    if (header.kind != kind.name) {
        return Error::wrong_archive;
    }
    rest_ = summed.subspan(archive_header_size);
    version_ = header.version;
    return header.version > kind.version ? Error::newer_archive : Error::none;
}

}  // namespace orrery::detail
