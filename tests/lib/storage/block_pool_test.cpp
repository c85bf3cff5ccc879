#include "storage/block_pool.hpp"

#include "lib/storage/storage_fixture.hpp"

#include <map>
#include <set>

namespace orrery::detail::internal_test {
namespace {

TEST_CASE("a free set gives out its lowest member, as an ordered set does") {
    test::MeteredAllocator allocator;
    FreeSet set;
    REQUIRE(set.reserve(allocator, 20'000));
    std::set<std::uint32_t> expected;
    shapes::Random random(1);
    for (int step = 0; step < 5000; ++step) {
        const std::uint32_t entry = random.below(20'000);
        REQUIRE(set.contains(entry) == expected.contains(entry));
        if (random.below(5) < 3 && expected.insert(entry).second) {
            set.insert(entry);
        } else if (!expected.empty()) {
            REQUIRE(set.take_lowest() == *expected.begin());
            expected.erase(expected.begin());
        }
        REQUIRE(set.size() == expected.size());
    }
}

TEST_CASE("no group but the shared ones has two holders, and the pool stays within its forecast") {
    test::MeteredAllocator allocator;
    BlockPool pool;
    REQUIRE(pool.reserve(allocator, 10'000));
    std::array<Holding, 5> holdings{};
    std::map<std::uint32_t, std::size_t> holder_of;
    shapes::Random random(2);
    for (int step = 0; step < 2000; ++step) {
        const std::size_t holder = random.below(holdings.size()), count = random.below(12);
        const std::size_t forecast = pool.extent_after(count, 1);
        for (std::size_t i = 0; i < count; ++i) {
            REQUIRE(holder_of.emplace(pool.take(holdings[holder]), holder).second);
        }
        REQUIRE(pool.extent() <= forecast);
        while (holder_of.size() > 200) {
            const auto gone = std::next(holder_of.begin(), random.below(holder_of.size()));
            pool.release(holdings[gone->second], gone->first);
            holder_of.erase(gone);
        }
    }
    std::map<std::uint32_t, std::size_t> holder_of_group;
    for (const auto& [block, holder] : holder_of) {
        CHECK((block < shared_groups * group_size ||
               holder_of_group.emplace(block / group_size, holder).first->second == holder));
    }
    CHECK(pool.blocks_held() == (holder_of_group.size() + shared_groups) * group_size);

    for (const auto& [block, holder] : holder_of) {
        pool.release(holdings[holder], block);
    }
    pool.trim();
    CHECK(pool.extent() == shared_groups * group_size);
}

}  // namespace
}  // namespace orrery::detail::internal_test
