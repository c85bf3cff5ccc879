#include "peers/share_out.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

namespace bench {

void share_out(std::size_t threads, std::size_t begin, std::size_t end, std::size_t grain,
               const std::function<void(std::size_t, std::size_t)>& body) {
    const std::size_t size = end - begin;
    const std::size_t shares = std::min(threads, size / grain);
    if (shares < 2) {
        body(begin, end);
        return;
    }
    tbb::parallel_for(
        std::size_t{0}, shares,
        [&](std::size_t share) {
            body(begin + size * share / shares, begin + size * (share + 1) / shares);
        },
        tbb::static_partitioner());
}

}  // namespace bench
