#include "gltf/container.hpp"

#include "gltf/faults.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace orrery::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are read as they lie");

using namespace std::string_view_literals;

struct Signature {
    std::string_view start;
    std::string_view format;
};

constexpr Signature other_formats[] = {
    {"Kaydara FBX", "an FBX file"},
    {"; FBX", "an FBX file"},
    {"BLENDER", "a Blender file"},
    {"PXR-USDC", "a USD file"},
    {"#usda", "a USD file"},
    {"ply", "a PLY file"},
    {"solid", "an STL file"},
    {"mtllib ", "a Wavefront OBJ file"},
    {"# ", "a Wavefront OBJ file or other text"},
    {"o ", "a Wavefront OBJ file"},
    {"v ", "a Wavefront OBJ file"},
    {"<", "XML, such as COLLADA or a web page"},
    {"[", "a JSON array"},
    {"PK\x03\x04", "a ZIP archive"},
    {"\x1F\x8B", "a gzip archive"},
    {"\x28\xB5\x2F\xFD", "a Zstandard archive or a Blender file"},
    {"\x89PNG", "a PNG image"},
    {"\xFF\xD8\xFF", "a JPEG image"},
};

std::string json_text(Bytes bytes) {
    std::string text(as_text(bytes).substr(as_text(bytes).starts_with("\xEF\xBB\xBF") ? 3 : 0));
    // Some writers pad with zeros rather than spaces.
    text.resize(text.find_last_not_of(" \t\r\n\0"sv) + 1);
    return text;
}

void expect_json_object(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (text.empty()) {
        throw Broken("is empty");
    }
    // A comment is left for the parser, which can say where it is.
    if (text.starts_with('{') || text.starts_with("//") || text.starts_with("/*")) {
        return;
    }
    for (const Signature& signature : other_formats) {
        if (text.starts_with(signature.start)) {
            throw Broken("is not glTF: it looks like " + std::string(signature.format));
        }
    }
    throw Broken(is_utf8(text) ? "is not glTF: it is neither a JSON object nor a binary glTF"
                               : "is not glTF: it is neither UTF-8 text nor a binary glTF");
}

std::uint32_t word_at(Bytes bytes, std::size_t offset) {
    if (bytes.size() < offset + 4) {
        throw Broken("is cut short in a GLB header");
    }
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    return word;
}

struct Chunk {
    std::string_view type;
    Bytes content;
};

Chunk take_chunk(Bytes& chunks) {
    const std::size_t length = word_at(chunks, 0);
    word_at(chunks, 4);
    if (length > chunks.size() - 8) {
        throw Broken("is cut short: a GLB chunk claims " + std::to_string(length) + " bytes, and " +
                     std::to_string(chunks.size() - 8) + " are left");
    }
    const Chunk chunk{as_text(chunks.subspan(4, 4)), chunks.subspan(8, length)};
    chunks = chunks.subspan(8 + length);
    return chunk;
}

Container open_glb(Bytes file) {
    const std::uint32_t version = word_at(file, 4);
    if (version == 1) {
        throw Broken(std::string(version_1_advice));
    }
    if (version != 2) {
        throw Broken("is a GLB of version " + std::to_string(version) + ", and only 2 is read");
    }
    const std::size_t length = word_at(file, 8);
    if (length > file.size()) {
        throw Broken("is cut short: its GLB header claims " + std::to_string(length) +
                     " bytes, and it has " + std::to_string(file.size()));
    }
    Bytes chunks = file.first(length).subspan(std::min<std::size_t>(length, 12));
    const Chunk first = take_chunk(chunks);
    if (first.type != "JSON") {
        throw Broken("is a GLB whose first chunk is not JSON");
    }
    Container container{.json = json_text(first.content)};
    while (chunks.size() >= 8 && !container.binary) {
        if (const Chunk chunk = take_chunk(chunks); chunk.type == "BIN\0"sv) {
            container.binary = chunk.content;
        }
    }
    return container;
}

}  // namespace

bool is_lfs_pointer(Bytes file) {
    const std::string_view start = as_text(file).substr(0, 64);
    return start.starts_with("version ") && start.find("git-lfs") != std::string_view::npos;
}

Container open_container(Bytes file) {
    if (as_text(file).starts_with("glTF")) {
        return open_glb(file);
    }
    if (is_lfs_pointer(file)) {
        throw Broken("is not glTF but a Git LFS pointer: run git lfs pull");
    }
    Container container{.json = json_text(file)};
    expect_json_object(container.json);
    return container;
}

}  // namespace orrery::gltf
