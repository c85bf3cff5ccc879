#pragma once

#include "gltf/budget.hpp"
#include "gltf/faults.hpp"
#include "gltf/files.hpp"
#include "gltf/json.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace orrery::gltf {

struct BufferView {
    Bytes bytes{};
    std::uint64_t stride = 0;  ///< 0 where elements are packed.
};

/// The file's `buffers` and `bufferViews`. Each is fetched when it is first needed, so that the
/// others are never touched.
class Buffers {
public:
    /// `binary` is the chunk of a GLB.
    Buffers(const Json& root, std::optional<Bytes> binary, BufferFiles& files, Budget& budget);

    /// The view whose index `reference` holds, decompressed. It lasts as long as this does.
    const BufferView& view(const Json& reference);

    /// The bytes of an entry of `images`, from a view, a data URI or a file. They last as long.
    Bytes image(const Json& entry);

private:
    Bytes decompress(const Json& view, const Json& extension);
    Bytes fetch(std::uint32_t index);
    Bytes slice(const Json& range);
    Bytes keep(std::vector<std::byte> bytes);

    JsonArray buffers_;
    JsonArray views_;
    std::optional<Bytes> binary_;
    BufferFiles& files_;
    Budget& budget_;
    Memo<std::uint32_t, Bytes> fetched_buffers_;
    Memo<std::uint32_t, BufferView> fetched_views_;
    std::vector<std::vector<std::byte>> decoded_;
};

/// `length` bytes of `bytes`, from the "byteOffset" of `element`, which fails if they are not
/// there. `whole` is what a message calls `bytes`.
Bytes checked_range(Bytes bytes, std::uint64_t length, const Json& element, const char* whole);

}  // namespace orrery::gltf
