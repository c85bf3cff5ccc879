// A forest's life and memory.

#include <orrery/forest.hpp>

#include "forest/forest_data.hpp"
#include "memory/heap.hpp"

#include <new>
#include <string>

namespace orrery {
namespace {

std::string explain_parents(const Status& status, std::span<const std::uint32_t> parents) {
    if (status.index == no_index) {
        return status.message();
    }
    const std::string entry = "entry " + std::to_string(status.index) + ": ";
    if (status.error == Error::cycle) {
        return entry + status.message();
    }
    return entry + "its parent is " + std::to_string(parents[status.index]) +
           ", but the last entry is " + std::to_string(parents.size() - 1);
}

Result<Forest> refuse_forest(const detail::Host& host, const Status& status,
                             std::span<const std::uint32_t> parents) {
    detail::refuse(host, "Forest::create", status);
    try {
        return Result<Forest>::failure(explain_parents(status, parents));
    } catch (const std::bad_alloc&) {
        // Short enough for a string to hold without allocating.
        return Result<Forest>::failure(describe(Error::no_memory));
    }
}

}  // namespace

Result<Forest> Forest::create(std::span<const std::uint32_t> parents, Options options) noexcept {
    using detail::ForestData;
    Allocator& allocator = detail::or_heap(options.allocator);
    void* const memory = allocator.allocate(sizeof(ForestData), alignof(ForestData));
    if (memory == nullptr) {
        return refuse_forest(detail::Host(std::move(options)), {Error::no_memory}, parents);
    }
    const InstructionSet wanted = options.instruction_set;
    Forest forest;
    forest.data_ = new (memory) ForestData(std::move(options));
    ForestData& data = *forest.data_;
    if (wanted != InstructionSet::best && wanted != data.host.instruction_set) {
        detail::refuse(data.host, "Forest::create", {Error::invalid_argument});
    }
    if (const Status status = detail::make_plan(parents, allocator, data.plan); !status) {
        return refuse_forest(data.host, status, parents);
    }
    if (!data.trunks.start(data.plan.trunk.blocks)) {
        return refuse_forest(data.host, {Error::no_memory}, parents);
    }
    return forest;
}

Forest::Forest(const Forest& other) noexcept : data_(other.data_) {
    if (data_ != nullptr) {
        data_->owners.fetch_add(1, std::memory_order_relaxed);
    }
}

Forest::~Forest() {
    if (data_ != nullptr && data_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) {
        Allocator& allocator = data_->host.allocator;
        data_->~ForestData();
        allocator.deallocate(data_, sizeof(detail::ForestData), alignof(detail::ForestData));
    }
}

std::size_t Forest::size() const noexcept { return data_ != nullptr ? data_->plan.size : 0; }

}  // namespace orrery
