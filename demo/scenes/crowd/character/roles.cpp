#include "scenes/crowd/character/roles.hpp"

#include <algorithm>
#include <utility>

namespace demo {
namespace {

/// By `Role`, the likeliest first. Each also counts with one of `word_endings`.
constexpr std::array<std::array<std::string_view, 4>, role_names.size()> role_words{
    {{"idle", "idling", "survey", "stand"},
     {"walk", "stroll", "march", "move"},
     {"run", "jog", "gallop", "sprint"}}};
constexpr std::array<std::string_view, 6> word_endings{"", "ing", "ning", "ging", "cycle", "loop"};

/// A clip with one of these does not loop, or does not go straight ahead on its feet.
constexpr std::array<std::string_view, 22> unfit_words{
    "back", "backward", "backwards", "left", "right", "strafe", "turn",  "start",
    "stop", "end",      "to",        "up",   "jump",  "fall",   "death", "attack",
    "sit",  "lie",      "swim",      "air",  "hit",   "pose"};

bool is_form_of(std::string_view word, std::string_view stem) {
    return word.starts_with(stem) && std::find(word_endings.begin(), word_endings.end(),
                                               word.substr(stem.size())) != word_endings.end();
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
    std::vector<std::string> words;
    bool in_word = false;
    bool after_small = false;
    for (const char letter : name) {
        const bool small_letter = letter >= 'a' && letter <= 'z';
        const bool capital = letter >= 'A' && letter <= 'Z';
        if ((small_letter || capital) && (!in_word || (capital && after_small))) {
            words.emplace_back();
        }
        in_word = small_letter || capital;
        after_small = small_letter;
        if (in_word) {
            words.back() += capital ? static_cast<char>(letter - 'A' + 'a') : letter;
        }
    }
    return words;
}

std::optional<std::size_t> find_role(std::span<const std::string> names, Role role) {
    const auto& stems = role_words[static_cast<std::size_t>(role)];
    std::optional<std::size_t> best;
    std::pair<std::ptrdiff_t, std::size_t> best_rank;
    for (std::size_t i = 0; i < names.size(); ++i) {
        std::vector<std::string> words = words_of(names[i]);
        // A lone letter only tells variants apart.
        std::erase_if(words, [](const std::string& word) { return word.size() == 1; });
        const auto stem = std::find_first_of(stems.begin(), stems.end(), words.begin(), words.end(),
                                             [](std::string_view wanted, const std::string& word) {
                                                 return is_form_of(word, wanted);
                                             });
        const bool unfit = std::find_first_of(words.begin(), words.end(), unfit_words.begin(),
                                              unfit_words.end()) != words.end();
        const std::pair rank(stem - stems.begin(), words.size());
        if (stem != stems.end() && !unfit && (!best || rank < best_rank)) {
            best = i;
            best_rank = rank;
        }
    }
    return best;
}

}  // namespace demo
