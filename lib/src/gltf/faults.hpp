// How the reader's parts give up. `load` catches both kinds, so that neither reaches its caller.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

namespace orrery::gltf {

/// The file breaks the format or a limit, and nothing of it is to be trusted.
class Broken : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Some data cannot be had or used, but the rest of the file is none the worse for it.
class Unusable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Makes each value once, or fails once, however often the file refers to it. That keeps the work
/// linear in the size of the file.
template <class Key, class Value>
class Memo {
public:
    template <class Make>
    const Value& get(const Key& key, const Make& make) {
        auto entry = outcomes_.find(key);
        if (entry == outcomes_.end()) {
            try {
                entry = outcomes_.emplace(key, make()).first;
            } catch (const Unusable& fault) {
                entry = outcomes_.emplace(key, fault).first;
            }
        }
        if (const Unusable* fault = std::get_if<Unusable>(&entry->second)) {
            throw Unusable(*fault);
        }
        return std::get<Value>(entry->second);
    }

private:
    std::map<Key, std::variant<Value, Unusable>> outcomes_;
};

}  // namespace orrery::gltf
