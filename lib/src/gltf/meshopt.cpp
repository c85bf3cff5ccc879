#include "gltf/meshopt.hpp"

#include "gltf/faults.hpp"

#include <meshoptimizer.h>

#include <cassert>

namespace orrery::gltf {
namespace {

// meshoptimizer checks the stream, but only asserts what it is told about the stream. So each of
// these choices also checks the sizes that it accepts.

using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
using Filter = void (*)(void*, std::size_t, std::size_t);

void expect_sizes(bool suitable, const Json& choice) {
    if (!suitable) {
        choice.fail("does not suit the byteStride and the count");
    }
}

Decoder choose_decoder(const Json& mode, std::uint64_t count, std::uint64_t stride) {
    if (mode.text() == "ATTRIBUTES") {
        expect_sizes(stride > 0 && stride <= 256 && stride % 4 == 0, mode);
        return meshopt_decodeVertexBuffer;
    }
    if (mode.text() == "TRIANGLES") {
        expect_sizes((stride == 2 || stride == 4) && count % 3 == 0, mode);
        return meshopt_decodeIndexBuffer;
    }
    if (mode.text() == "INDICES") {
        expect_sizes(stride == 2 || stride == 4, mode);
        return meshopt_decodeIndexSequence;
    }
    mode.fail("must be ATTRIBUTES, TRIANGLES or INDICES");
}

Filter choose_filter(const Json& filter, std::uint64_t stride) {
    if (filter.text_or("NONE") == "NONE") {
        return nullptr;
    }
    if (filter.text() == "OCTAHEDRAL") {
        expect_sizes(stride == 4 || stride == 8, filter);
        return meshopt_decodeFilterOct;
    }
    if (filter.text() == "QUATERNION") {
        expect_sizes(stride == 8, filter);
        return meshopt_decodeFilterQuat;
    }
    if (filter.text() == "EXPONENTIAL") {
        expect_sizes(stride % 4 == 0, filter);
        return meshopt_decodeFilterExp;
    }
    if (filter.text() == "COLOR") {
        expect_sizes(stride == 4 || stride == 8, filter);
#if MESHOPTIMIZER_VERSION >= 250
        return meshopt_decodeFilterColor;
#else
        throw Unusable(filter.describe("needs a build with meshoptimizer 0.25 or later"));
#endif
    }
    throw Unusable(filter.describe("is " + in_quotes(filter.text()) + ", which is not supported"));
}

/// Whether the stream has version 1 of the attribute codec, and this meshoptimizer does not.
bool is_too_new(Bytes compressed) {
    constexpr bool has_version_1 = MESHOPTIMIZER_VERSION >= 230;
    return !has_version_1 && as_text(compressed).starts_with('\xA1');
}

}  // namespace

std::vector<std::byte> decode_meshopt(const Json& extension, Bytes compressed, Budget& budget) {
    const std::size_t count = budget.admit_elements(extension["count"]);
    const std::uint64_t stride = extension["byteStride"].count();
    const Decoder decode = choose_decoder(extension["mode"], count, stride);
    const Filter filter = choose_filter(extension["filter"], stride);
    if (is_too_new(compressed)) {
        throw Unusable(extension.describe("needs a build with meshoptimizer 0.23 or later"));
    }
    assert(stride > 0 && stride <= 256);
    const auto size = static_cast<std::size_t>(stride);
    std::vector<std::byte> bytes(budget.charge(count, size, extension));
    if (count == 0) {
        return bytes;
    }
    const auto* stream = reinterpret_cast<const unsigned char*>(compressed.data());
    if (decode(bytes.data(), count, size, stream, compressed.size()) != 0) {
        extension.fail("has compressed data that is corrupt");
    }
    if (filter != nullptr) {
        filter(bytes.data(), count, size);
    }
    return bytes;
}

}  // namespace orrery::gltf
