#include "gltf/buffers.hpp"

#include "gltf/meshopt.hpp"
#include "gltf/uri.hpp"

#include <cassert>
#include <utility>

namespace orrery::gltf {

Bytes checked_range(Bytes bytes, std::uint64_t length, const Json& element, const char* whole) {
    const std::uint64_t offset = element["byteOffset"].count_or(0);
    assert(offset + length >= offset && "counts are at most 2^53, and strides at most 256");
    if (offset + length > bytes.size()) {
        element.fail("needs " + std::to_string(offset + length) + " bytes, but its " + whole +
                     " has " + std::to_string(bytes.size()));
    }
    return bytes.subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(length));
}

Buffers::Buffers(const Json& root, std::optional<Bytes> binary, BufferFiles& files, Budget& budget)
    : buffers_(root["buffers"].array()),
      views_(root["bufferViews"].array()),
      binary_(binary),
      files_(files),
      budget_(budget) {}

Bytes Buffers::keep(std::vector<std::byte> bytes) {
    return decoded_.emplace_back(std::move(bytes));
}

Bytes Buffers::fetch(std::uint32_t index) {
    const Json buffer = buffers_[index];
    const std::uint64_t length = buffer["byteLength"].count();
    const Json uri = buffer["uri"];
    Bytes bytes;
    std::string source = "data";
    if (!uri) {
        if (index != 0 || !binary_) {
            throw Unusable(buffer.describe("has no uri, and is not the binary chunk of a GLB"));
        }
        bytes = *binary_;
    } else if (is_data_uri(uri.text())) {
        std::optional<std::vector<std::byte>> decoded = decode_data_uri(uri.text());
        if (!decoded) {
            uri.fail("is not a valid data URI in base64");
        }
        bytes = keep(std::move(*decoded));
    } else {
        bytes = files_.read(uri);
        source = "file " + in_quotes(uri.text());
    }
    if (length > bytes.size()) {
        buffer.fail("has a byteLength of " + std::to_string(length) + ", but its " + source +
                    " has " + std::to_string(bytes.size()) + " bytes");
    }
    return bytes.first(static_cast<std::size_t>(length));
}

Bytes Buffers::slice(const Json& range) {
    const std::uint32_t index = range["buffer"].index_in(buffers_);
    const Bytes buffer = fetched_buffers_.get(index, [&] { return fetch(index); });
    return checked_range(buffer, range["byteLength"].count(), range, "buffer");
}

Bytes Buffers::decompress(const Json& view, const Json& extension) {
    try {
        return keep(decode_meshopt(extension, slice(extension), budget_));
    } catch (const Unusable& fault) {
        // The view itself names an uncompressed copy, or else a buffer that has no data.
        try {
            return slice(view);
        } catch (const Unusable& second_fault) {
            throw Unusable(std::string(fault.what()) +
                           ", and there is no uncompressed fallback: " + second_fault.what());
        }
    }
}

Bytes Buffers::image(const Json& entry) {
    const Json uri = entry["uri"];
    if (!uri) {
        return entry["bufferView"] ? view(entry["bufferView"]).bytes : Bytes();
    }
    if (!is_data_uri(uri.text())) {
        return files_.read(uri);
    }
    std::optional<std::vector<std::byte>> decoded = decode_data_uri(uri.text());
    if (!decoded) {
        throw Unusable(uri.describe("is not a valid data URI in base64"));
    }
    return keep(std::move(*decoded));
}

const BufferView& Buffers::view(const Json& reference) {
    const std::uint32_t index = reference.index_in(views_);
    return fetched_views_.get(index, [&] {
        const Json entry = views_[index];
        const std::uint64_t stride = entry["byteStride"].count_or(0);
        if (stride > 256) {
            entry["byteStride"].fail("is " + std::to_string(stride) + ", which is too large");
        }
        for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
            if (const Json extension = entry["extensions"][name]) {
                return BufferView{decompress(entry, extension), stride};
            }
        }
        return BufferView{slice(entry), stride};
    });
}

}  // namespace orrery::gltf
