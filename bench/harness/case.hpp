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

/// Only `frame` is timed, and only it is needed. Any of them throws if a result is wrong.
struct Workload {
    std::function<void()> begin{};    ///< Before each round.
    std::function<void()> prepare{};  ///< Before each frame.
    std::function<void()> frame{};
    std::function<void()> check{};         ///< Once, after a frame that is not timed.
    std::function<void(Counters&)> end{};  ///< After each round.
    std::size_t items = 1;                 ///< The nodes or edits of one frame.
};

/// What the cases of one group share. Each thing is built when the first case asks for it.
class Stage {
public:
    Stage() = default;
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    /// Last first, since later things may refer to earlier ones.
    ~Stage() {
        while (!things_.empty()) {
            things_.pop_back();
        }
    }

    /// `make` returns a `shared_ptr`, of one type for each key.
    template <class Make>
    auto& get(const std::string& key, const Make& make) {
        if (!by_key_.contains(key)) {
            things_.push_back(make());
            by_key_[key] = things_.back().get();
        }
        return *static_cast<typename decltype(make())::element_type*>(by_key_[key]);
    }

private:
    std::vector<std::shared_ptr<void>> things_;
    std::map<std::string, void*> by_key_;
};

struct Case {
    Label label{};
    std::function<Workload(Stage&)> make{};
    std::string baseline{};  ///< The name of the case that this one is shown against, if any.
    std::size_t frames = 0;  ///< In a round, with none to warm up. 0 fills the minimum time.
    std::size_t rounds = 0;  ///< At most, for slow cases. 0 is no limit.
};

/// Cases whose rounds take turns, so that a slow spell of the machine hits them all alike.
struct Group {
    std::string title{};
    std::vector<Case> cases{};
};

}  // namespace bench
