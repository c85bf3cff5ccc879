// Test data that is kept outside the repository, in the folder ../shared, and so may be absent.
//
//     TEST_CASE("every model of the corpus loads", "[shared]") {
//         const auto corpus = orrery::test::find_shared("gltf");
//         if (!corpus) {
//             return;
//         }
//
// Give the program's `orrery_add_test` the keyword SHARED. CTest then runs the cases tagged
// [shared] as a test of their own, which it reports as skipped if they lacked data.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace orrery::test {

/// The path of a file or a folder under ../shared. If it is absent, this says so, returns nothing,
/// and makes the program exit as skipped unless a test fails.
std::optional<std::filesystem::path> find_shared(std::string_view name);

/// Whether any call of `find_shared` has returned nothing.
bool shared_data_was_missing();

}  // namespace orrery::test
