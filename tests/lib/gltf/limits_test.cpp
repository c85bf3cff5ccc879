#include "lib/gltf/fixtures.hpp"
#include "support/catch.hpp"
#include "support/small_stack.hpp"

#include <fstream>

#ifdef __linux__
#include <sys/resource.h>
#include <unistd.h>
#endif

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ORRERY_TEST_UNDER_ASAN
#endif
#endif

using namespace fixtures;
using namespace orrery;

namespace {

#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__) && !defined(ORRERY_TEST_UNDER_ASAN)

/// Loads with only `mebibytes` more address space than the process has now.
Result<gltf::Model> load_capped(const std::string& file, std::size_t mebibytes,
                                const gltf::LoadOptions& options = {}) {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    rlimit before{};
    getrlimit(RLIMIT_AS, &before);
    const rlimit cap{pages * sysconf(_SC_PAGESIZE) + (mebibytes << 20), before.rlim_max};
    setrlimit(RLIMIT_AS, &cap);
    Result<gltf::Model> result = try_load(file, options);
    setrlimit(RLIMIT_AS, &before);
    return result;
}

#else

// AddressSanitizer needs the address space for itself.
Result<gltf::Model> load_capped(const std::string& file, std::size_t /*mebibytes*/,
                                const gltf::LoadOptions& options = {}) {
    return try_load(file, options);
}

#endif

std::string chain(std::size_t length) {
    std::string nodes;
    for (std::size_t child = 1; child < length; ++child) {
        nodes += R"({"translation":[1,0,0],"children":[)" + std::to_string(child) + "]},";
    }
    return gltf_with(R"("nodes":[)" + nodes + R"({"translation":[1,0,0]}])");
}

/// Accessors 0 and 1 are times and vectors that have no view, and so cost the file nothing.
Draft zeros(const std::string& count) {
    return Draft()
        .accessor(R"("componentType":5126,"type":"SCALAR","count":)" + count)
        .accessor(R"("componentType":5126,"type":"VEC3","count":)" + count);
}

constexpr std::string_view past_budget = "takes the decoded data past the limit";

}  // namespace

TEST_CASE("a small file cannot claim gigabytes") {
    const std::string animation = animated_node("translation");
    expect_in(load_capped(zeros("4000000000").glb(animation), 16).message(),
              "accessors[0].count is 4000000000, past the limit of 67108864");
    expect_in(load_capped(zeros("60000000").glb(animation), 16).message(), past_budget);
}

TEST_CASE("many references to one accessor cannot claim gigabytes") {
    const std::string animation = R"({"samplers":[{"input":0,"output":1}],
        "channels":[{"sampler":0,"target":{"node":0,"path":"scale"}}]})";
    const std::string fields = R"("nodes":[{}],"animations":[)" + repeated(animation, 5000) + "]";
    expect_in(load_capped(zeros("100000").glb(fields), 128).message(), past_budget);
}

TEST_CASE("primitives that share an accessor share its memory") {
    const std::string primitives = repeated(R"({"attributes":{"POSITION":1}})", 10'000);
    const gltf::Model model = expect_model(
        load_capped(zeros("300000").glb(R"("meshes":[{"primitives":[)" + primitives + "]}]"), 64));
    const auto& read = model.meshes()[0].primitives;
    REQUIRE(read.size() == 10'000);
    CHECK(read.front().positions.data() == read.back().positions.data());
}

TEST_CASE("a model and its buffers together are held to the limit on file size") {
    const Folder folder;
    const std::string text = slide().gltf(animated_node("scale"), "keys.bin");
    const std::filesystem::path file = folder.write("slide.gltf", text);
    folder.write("keys.bin", slide().buffer());
    const auto error_within = [&](std::size_t bytes) {
        return gltf::load(file, {.limits = {.file_bytes = bytes}}).message();
    };
    CHECK(error_within(text.size() + 32).empty());
    expect_in(error_within(text.size() + 31), "\"keys.bin\" has 32 bytes, past the limit");
    expect_in(error_within(100), "past the limit of 100");
    CHECK(!try_load(text, {.animations = gltf::Need::skip, .limits = {.file_bytes = 100}}));
}

TEST_CASE("warnings are bounded") {
    std::string names = R"("0")";
    for (int index = 1; index < 1000; ++index) {
        names += ",\"" + std::to_string(index) + '"';
    }
    const gltf::Model model = load(gltf_with(R"("extensionsRequired":[)" + names + "]"));
    CHECK(model.warnings().size() == 33);
    expect_warning(model, "968 more warnings");
}

TEST_CASE("a million nodes load in proportionate memory") {
    const gltf::Model model =
        expect_model(load_capped(gltf_with(R"("nodes":[)" + repeated("{}", 1'000'000) + "]"), 400));
    CHECK(model.scenes()[0].roots.size() == 1'000'000);
}

TEST_CASE("a chain of 65,535 nodes is imported on a small stack") {
    const std::string file = chain(65'535);
    float leaf_x = 0;
    orrery::test::on_small_stack([&] {
        Hierarchy scene(Options{.threads = 1});
        if (const auto model = try_load(file)) {
            leaf_x = scene.world_position(model->instantiate(scene).nodes.back()).x;
        }
    });
    CHECK(leaf_x == 65'535);
    expect_refused(chain(65'537), "nodes[65536] lies deeper than the limit of 65536 levels");
}

TEST_CASE("a size that would wrap round in 32 bits is refused") {
    constexpr std::uint64_t no_limit = ~std::uint64_t{0};
    const gltf::LoadOptions any_count{.limits = {.accessor_elements = no_limit}};
    // 2^32 + 2 elements, and 2^30 + 2 of four bytes.
    for (const char* count : {"4294967298", "1073741826"}) {
        expect_in(try_load(zeros(count).glb(animated_node("scale")), any_count).message(),
                  "past the limit");
    }

    // 2^16 keys of 2^16 weights, and no values.
    const std::string weights =
        zeros("65536")
            .accessor(R"("componentType":5126,"type":"SCALAR","count":0)")
            .glb(R"("nodes":[{"mesh":0}],"meshes":[{"primitives":[{"targets":[)" +
                 repeated("{}", 65'536) + R"(]}]}],"animations":[{"samplers":[{"input":0,
                 "output":2}],"channels":[{"sampler":0,"target":{"node":0,"path":"weights"}}]}])");
    expect_in(try_load(weights, {.morph_weights = true}).message(), "need 4294967296");

    // A view of 2^32 bytes. On 32 bits it is refused even if the caller sets no limit.
    const std::string compressed =
        Draft()
            .view("data", R"(,"extensions":{"EXT_meshopt_compression":{"buffer":0,"byteLength":4,
                "mode":"ATTRIBUTES","byteStride":256,"count":16777216}})")
            .accessor(R"("bufferView":0,"componentType":5126,"type":"SCALAR","count":1)")
            .glb(animated_node("scale"));
    const std::uint64_t allowed = sizeof(std::size_t) == 4 ? no_limit : 0;
    expect_in(try_load(compressed, {.limits = {.decoded_bytes = allowed}}).message(), past_budget);
}
