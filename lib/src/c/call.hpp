// The frame of every function of the C API. A function names its arguments to a `Call`, which
// checks and converts them, and then gives it the C++ call to make if none was bad:
//
//     Call call(__func__, scene, refusal);
//     const std::span<const Node> list = call.nodes(nodes, count);
//     return call.run([&] { return work(core(scene), list); });
//
// A bad argument converts to a harmless value, so that no check needs a branch at its place of use.
#pragma once

#include "c/plain.hpp"
#include "c/reporter.hpp"
#include "c/statuses.hpp"

#include <orrery/c/playing.h>
#include <orrery/matrix_buffer.hpp>
#include <orrery/result.hpp>

#include <cstddef>
#include <cstring>
#include <exception>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace orrery::c {

/// The size that a struct which can grow had in its first release. Specialise it when one grows.
template <class Struct>
inline constexpr std::size_t first_size = sizeof(Struct);
template <>
inline constexpr std::size_t first_size<OrreryLayer> = offsetof(OrreryLayer, phase);
template <>
inline constexpr std::size_t first_size<OrreryChanges> = offsetof(OrreryChanges, disabled);

class Call {
public:
    /// For a function that has no handler to tell.
    explicit Call(const char* name, OrreryRefusal* refusal = nullptr)
        : name_(name), refusal_(refusal) {}

    /// For one on a hierarchy or a forest, which it needs.
    template <class Object>
    requires requires(const Object& object) { object.host.reporter; }
    Call(const char* name, const Object* object, OrreryRefusal* refusal = nullptr)
        : name_(name),
          refusal_(refusal),
          reporter_(object != nullptr ? &object->host.reporter : &Reporter::of_no_object()) {
        need(object);
    }

    bool refused() const { return fault_ != ORRERY_OK; }

    /// Refuses the call unless `holds`. The first fault counts.
    Call& check(bool holds, OrreryStatus fault) {
        if (!holds && !refused()) {
            fault_ = fault;
            fault_index_ = entry_;
        }
        return *this;
    }

    /// Makes the faults that follow name this entry of an array, or none for `no_index`.
    void at_entry(std::size_t entry) { entry_ = static_cast<std::uint32_t>(entry); }

    /// Makes the faults of the call go to `reporter`.
    void report_to(const Reporter& reporter) { reporter_ = &reporter; }

    // Pointers

    Call& need(const auto*... pointers) {
        return check(((pointers != nullptr) && ...), ORRERY_ERROR_NULL_POINTER);
    }

    /// Needs `place`, and gives it the value that stands if the call is refused.
    template <class Value>
    Call& output(Value* place, std::type_identity_t<Value> if_refused = {}) {
        if (place != nullptr) {
            *place = if_refused;
        }
        return need(place);
    }

    /// Needs the two pointers of a list.
    Call& list(const void* entries, std::size_t capacity, std::size_t* count) {
        return output(count).check(entries != nullptr || capacity == 0, ORRERY_ERROR_NULL_POINTER);
    }

    // Enumerators

    /// `meanings` goes by the numbers of the C constants.
    template <class Meaning>
    Meaning choice(std::uint32_t number, std::initializer_list<Meaning> meanings) {
        const bool known = number < meanings.size();
        check(known, ORRERY_ERROR_BAD_ENUMERATOR);
        return meanings.begin()[known ? number : 0];
    }

    Call& flags(std::uint32_t given, std::uint32_t known) {
        return check((given & ~known) == 0, ORRERY_ERROR_BAD_ENUMERATOR);
    }

    // Arrays

    template <class Entry>
    std::span<Entry> array(Entry* entries, std::size_t count) {
        const bool given = entries != nullptr || count == 0;
        // NOLINTNEXTLINE(bugprone-sizeof-expression): a table of clips is an array of pointers
        const bool possible = count <= PTRDIFF_MAX / sizeof(Entry);
        check(given, ORRERY_ERROR_NULL_POINTER).check(possible, ORRERY_ERROR_SIZE_MISMATCH);
        return {entries, given && possible ? count : 0};
    }

    std::span<const Node> nodes(const OrreryNode* nodes, std::size_t count) {
        return array(reinterpret_cast<const Node*>(nodes), count);
    }
    std::span<Node> nodes(OrreryNode* nodes, std::size_t count) {
        return array(reinterpret_cast<Node*>(nodes), count);
    }
    std::span<const std::byte> bytes(const void* data, std::size_t count) {
        return array(static_cast<const std::byte*>(data), count);
    }

    /// Checks a strided array, and gives its stride as the C++ calls take it.
    template <class Value>
    std::size_t stride(const Value* first, std::size_t count, std::size_t given) {
        const std::size_t stride = given == ORRERY_PACKED     ? sizeof(Value)
                                   : given == ORRERY_REPEATED ? 0
                                                              : given;
        const bool apart = stride == 0 || (stride >= sizeof(Value) && stride <= PTRDIFF_MAX);
        const bool aligned =
            (reinterpret_cast<std::uintptr_t>(first) | stride) % alignof(Value) == 0;
        array(first, count);
        check(apart && aligned, ORRERY_ERROR_BAD_STRIDE);
        return stride;
    }

    template <class Value>
    detail::Values values(detail::Channel channel, const Value* first, std::size_t count,
                          std::size_t given_stride = ORRERY_PACKED) {
        return {channel, first, count, stride(first, count, given_stride)};
    }

    MatrixBuffer buffer(const OrreryMatrixBuffer* out);

    /// `convert(entry)` for each entry, whose position is that of any fault that it finds.
    template <class Entry, class Convert>
    auto converted(const Entry* entries, std::size_t count, const Convert& convert) {
        std::vector<decltype(convert(*entries))> results;
        const std::span<const Entry> all = array(entries, count);
        attempt([&] {
            results.reserve(all.size());
            for (std::size_t entry = 0; entry < all.size() && !refused(); ++entry) {
                at_entry(entry);
                results.push_back(convert(all[entry]));
            }
        });
        at_entry(no_index);
        return results;
    }

    // Structs that can grow

    template <class Struct>
    bool check_size(std::uint32_t size) {
        const bool known = size >= first_size<Struct> && size <= sizeof(Struct);
        check(known, ORRERY_ERROR_BAD_STRUCT_SIZE);
        return known;
    }

    /// Checks a struct that may be null.
    template <class Struct>
    Call& sized(const Struct* given) {
        if (given != nullptr) {
            check_size<Struct>(given->struct_size);
        }
        return *this;
    }

    /// The struct as this release has it. What the caller's lacks is zero, as all is for null.
    template <class Struct>
    Struct read(const Struct* given) {
        Struct whole{};
        if (given != nullptr && check_size<Struct>(given->struct_size)) {
            std::memcpy(&whole, given, given->struct_size);
        }
        return whole;
    }

    // Making the call

    /// Runs `body` unless an argument was bad. It gives nothing, a `Status` that its callee has
    /// told any handler of, or what the functions below do.
    template <class Body>
    OrreryStatus run(const Body& body) {
        OrreryStatus status = ORRERY_OK;
        attempt([&] {
            if constexpr (std::is_void_v<decltype(body())>) {
                body();
            } else {
                status = outcome(body());
            }
        });
        return refused() ? report_fault() : status;
    }

    /// Boxes an asset as `*place`, or passes on why it was not made.
    template <class Asset, class Box>
    OrreryStatus give(Result<Asset> result, Box** place) const {
        if (!result) {
            return refuse_asset(result.message());
        }
        *place = new Box{*std::move(result)};
        return ORRERY_OK;
    }

    /// Passes on a refusal that any handler has been told of already.
    OrreryStatus pass_on(const Status& status, std::string_view message) const;

    /// Passes on the message of a `Result`, which has no other cause.
    OrreryStatus refuse_asset(std::string_view message) const;

private:
    /// The standard containers, which are all that can throw here, do so only for lack of room.
    template <class Step>
    void attempt(const Step& step) {
        try {
            if (!refused()) {
                step();
            }
        } catch (const std::exception&) {
            check(false, ORRERY_ERROR_NO_MEMORY);
        }
    }

    static OrreryStatus outcome(OrreryStatus status) { return status; }
    OrreryStatus outcome(const Status& status) const {
        return status ? OrreryStatus{ORRERY_OK} : pass_on(status, status.message());
    }

    OrreryStatus report_fault() const;

    const char* name_;
    OrreryRefusal* refusal_;
    const Reporter* reporter_ = nullptr;
    OrreryStatus fault_ = ORRERY_OK;
    std::uint32_t fault_index_ = no_index;
    std::uint32_t entry_ = no_index;
};

/// Fills as much of a struct that can grow as the caller has. `Call::sized` has checked it.
template <class Struct>
void fill(Struct* place, std::type_identity_t<Struct> whole) {
    whole.struct_size = place->struct_size;
    std::memcpy(place, &whole, whole.struct_size);
}

/// Writes `convert(item)` for the first `capacity` of `items`, and their whole number in `count`.
template <class Items, class Entry, class Convert>
void write_list(const Items& items, Entry* entries, std::size_t capacity, std::size_t* count,
                const Convert& convert) {
    std::size_t position = 0;
    for (const auto& item : items) {
        if (position < capacity) {
            entries[position] = convert(item);
        }
        ++position;
    }
    *count = position;
}

/// The same for text, which the list then borrows.
inline void write_list(std::span<const std::string> texts, const char** entries,
                       std::size_t capacity, std::size_t* count) {
    write_list(texts, entries, capacity, count,
               [](const std::string& text) { return text.c_str(); });
}

/// The same for `entry_at(position)`, for each position below `size`.
template <class Entry, class EntryAt>
void write_numbered(std::size_t size, Entry* entries, std::size_t capacity, std::size_t* count,
                    const EntryAt& entry_at) {
    for (std::size_t position = 0; position < size && position < capacity; ++position) {
        store(entries + position, entry_at(position));
    }
    *count = size;
}

}  // namespace orrery::c
