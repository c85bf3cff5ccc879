#include "hierarchy/worlds/kept_worlds.hpp"

#include "storage/marks.hpp"

namespace orrery::detail {

void KeptWorlds::prepare(Allocator& allocator, std::size_t blocks, std::size_t wanted) {
    // A page stays with its block when the nodes move on. So there is room for several times what
    // is wanted, and when that runs short the cache starts afresh.
    constexpr std::size_t spare = 16;
    if (pages_.capacity() < std::min(blocks, 2 * wanted)) {
        const std::size_t pages = std::min(blocks + blocks / 32, 3 * wanted) + spare;
        if (pages_.reserve(allocator, pages)) {
            clear();
        }
    } else if (pages_.capacity() < std::min(blocks, pages_taken_ + wanted)) {
        clear();
    }
    if (lanes_.make_room(allocator, blocks) && page_numbers_.make_room(allocator, blocks)) {
        lanes_.resize(blocks);
        page_numbers_.resize(blocks);
    } else {
        clear();
    }
}

Lanes KeptWorlds::ask_for_parents(const ParentLink* links, Lanes lanes, ParentWorlds& parents) {
    // Neighbours mostly have their parents in one block.
    std::uint32_t block = 0, held = 0, missing = 0;
    Page* page = nullptr;
    for (std::uint32_t left = lanes; left != 0; left &= left - 1) {
        const auto lane = static_cast<std::size_t>(std::countr_zero(left));
        const std::uint32_t slot = links[lane].slot();
        if (block_of(slot) != block) {
            block = block_of(slot);
            held = published::load(lanes_[block]);
            page = held != 0 ? &page_of(block) : nullptr;
        }
        if ((held >> lane_of(slot) & 1) != 0) [[likely]] {
            parents[lane] = &page->ask(lane_of(slot));
        } else {
            missing |= 1U << lane;
        }
    }
    return static_cast<Lanes>(missing);
}

Lanes KeptWorlds::renew(std::uint32_t block, Lanes picked) {
    const Lanes outdated = lanes_[block] & picked;
    if (outdated == 0) {
        return 0;
    }
    Page& page = page_of(block);
    const Lanes renewed = outdated & lanes_in(page.asked);
    if (outdated == lanes_[block]) {
        std::memset(page.asked, 0, sizeof page.asked);
    } else {
        for_each_slot(0, renewed, [&](std::uint32_t lane) { page.asked[lane] = 0; });
    }
    lanes_[block] = without(lanes_[block], without(outdated, renewed));
    return renewed;
}

bool KeptWorlds::open(std::uint32_t block) {
    if (page_numbers_[block] != 0) {
        return true;
    }
    std::size_t taken = relaxed::load(pages_taken_);
    while (taken < pages_.capacity() && !relaxed::replace(pages_taken_, taken, taken + 1)) {
    }
    if (taken == pages_.capacity()) {
        return false;
    }
    std::construct_at(pages_.data() + taken);
    page_numbers_[block] = static_cast<std::uint32_t>(taken + 1);
    return true;
}

void KeptWorlds::clear() {
    lanes_.clear();
    page_numbers_.clear();
    pages_taken_ = 0;
}

}  // namespace orrery::detail
