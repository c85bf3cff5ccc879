// What the suite hands to the harness: named cases, each of which can build the work that it times.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace bench {

/// Figures of one round of one case, by name.
using Counters = std::map<std::string, double>;

struct Label {
    std::string work{};
    std::string shape{};
    std::size_t nodes = 0;
    std::string who = "orrery";
    std::size_t threads = 1;

    /// Such as "update/crowd/131072/orrery/threads:2".
    std::string name() const {
        return work + '/' + shape + '/' + std::to_string(nodes) + '/' + who +
               "/threads:" + std::to_string(threads);
    }
};

/// Only `frame` is timed; the other functions may be empty. Each throws if a result is wrong.
struct Workload {
    std::function<void()> begin{};    ///< Before each round.
    std::function<void()> prepare{};  ///< Before each frame.
    std::function<void()> frame{};
    std::function<void()> check{};         ///< Once, after a frame that is not timed.
    std::function<void(Counters&)> end{};  ///< After each round.
    std::size_t items = 1;                 ///< The nodes or edits of one frame.
};

/// The objects that the cases of one group share. Each is built when a case first asks for it.
class GroupCache {
public:
    GroupCache() = default;
    GroupCache(const GroupCache&) = delete;
    GroupCache& operator=(const GroupCache&) = delete;

    /// Destroys the newest object first, since it may refer to older ones.
    ~GroupCache() {
        while (!objects_.empty()) {
            objects_.pop_back();
        }
    }

    /// The object kept under `key`, which `make` builds if there is none yet. `make` returns a
    /// `shared_ptr`, whose type must be the same in every call with that key.
    template <class Make>
    auto& get(const std::string& key, const Make& make) {
        if (!by_key_.contains(key)) {
            objects_.push_back(make());
            by_key_[key] = objects_.back().get();
        }
        return *static_cast<typename decltype(make())::element_type*>(by_key_[key]);
    }

private:
    std::vector<std::shared_ptr<void>> objects_;
    std::map<std::string, void*> by_key_;
};

struct Case {
    Label label{};
    std::function<Workload(GroupCache&)> make{};
    std::string baseline{};  ///< The name of the case that this one is shown against, if any.

    /// The frames of one round, which then has no warm-up. With 0, a round lasts the minimum time.
    std::size_t frames = 0;

    /// A limit on the rounds of a slow case, or 0 for no limit.
    std::size_t rounds = 0;
    /// The title of its row in the default run, or empty if it is not in that.
    std::string headline{};
};

/// Cases whose rounds take turns, so that a slow spell of the machine hits them all alike.
struct Group {
    std::string title{};
    std::vector<Case> cases{};
};

}  // namespace bench
