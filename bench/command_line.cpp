#include "command_line.hpp"

#include "harness/machine.hpp"

#include <benchmark/benchmark.h>
#include <CLI/CLI.hpp>
#include <orrery/hierarchy.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <stdexcept>
#include <string_view>

namespace bench {
namespace {

constexpr const char* description =
    "Times Orrery beside a tuned plain loop, on each count of threads, in about a minute.\n"
    "--full or a filter runs the other cases.";

constexpr const char* footer =
    "Google Benchmark's options, below, work too. A case is named\n"
    "WORK/SHAPE/NODES/WHO/threads:N. A filter also runs the baselines of the cases\n"
    "that it matches, so that their ratios can be printed:\n\n"
    "  --benchmark_filter=update/crowd/131072/orrery/\n";

void add_count(CLI::App& app, const std::string& name, std::size_t& count, std::size_t least,
               std::size_t most, const std::string& help) {
    // Not CLI11's conversion, which reads a number with a leading zero as octal.
    const auto read = [=, &count](const std::string& text) {
        const char* last = text.data() + text.size();
        const auto [end, error] = std::from_chars(text.data(), last, count);
        if (end != last || error != std::errc() || count < least || count > most) {
            throw CLI::ValidationError(name + "=N needs a whole number from " +
                                       std::to_string(least) + " to " + std::to_string(most));
        }
    };
    app.add_option_function<std::string>(name, read, help)->type_name("N");
}

void add_path(CLI::App& app, const std::string& name, const std::string& type,
              std::filesystem::path& path, const std::string& help) {
    const auto read = [=, &path](const std::string& text) {
        if (text.empty()) {
            throw CLI::ValidationError(name + " needs a value");
        }
        path = text;
    };
    app.add_option_function<std::string>(name, read, help)->type_name(type);
}

// Both a path and a clip's name may hold colons, so the path is the longest part that is a file.
CharacterFile split_character(const std::string& value) {
    std::error_code error;
    for (std::size_t end = value.size(); end != 0 && end != std::string::npos;
         end = value.rfind(':', end - 1)) {
        if (std::filesystem::is_regular_file(value.substr(0, end), error)) {
            return {value.substr(0, end), value.substr(std::min(end + 1, value.size()))};
        }
    }
    // It is no file, and the loader will say so.
    const std::size_t colon = value.rfind(':');
    if (colon == std::string::npos || value.find_first_of("/\\", colon) != std::string::npos) {
        return {value};
    }
    return {value.substr(0, colon), value.substr(colon + 1)};
}

void add_character(std::vector<CharacterFile>& files, const std::string& value) {
    if (value.empty()) {
        throw CLI::ValidationError("--character needs a value");
    }
    const CharacterFile file = split_character(value);
    if (file.clip.empty()) {
        std::erase_if(files, [](const CharacterFile& other) { return other.clip.empty(); });
    }
    files.push_back(file);
}

void declare_options(CLI::App& app, Arguments& arguments) {
    app.allow_extras()->footer(footer);
    // `./run bench` gives an --out of its own before the user's.
    app.option_defaults()->take_last();
    app.set_version_flag("--version", "orrery-bench " ORRERY_BENCH_VERSION);
    app.add_flag("--full", arguments.plan.full,
                 "Every case, at every size, in longer rounds; it takes about half an hour");
    add_count(app, "--max-nodes", arguments.plan.max_nodes, tiny, orrery::max_nodes,
              "Shrink larger scenes to N nodes; by default 10 million, or 2 million on a machine "
              "with less than 14 GiB of memory");
    add_count(app, "--rounds", arguments.rounds, 1, 1000,
              "Take each figure as the median of N rounds; by default 7, or 15 with --full");
    const auto add_characters = [&arguments](const std::vector<std::string>& values) {
        for (const std::string& value : values) {
            add_character(arguments.plan.characters, value);
        }
    };
    app.add_option_function<std::vector<std::string>>(
           "--character", add_characters,
           "Make the crowd of this glTF character, with the clip of this name or number. "
           "Each FILE:CLIP adds a crowd; of several FILEs without a clip, the last counts")
        ->type_name("FILE[:CLIP]")
        ->expected(1)
        ->allow_extra_args(false)
        ->take_all();
    add_path(app, "--compare", "FOLDER", arguments.compare,
             "List what has changed beyond the noise since the run whose --out this was");
    add_path(app, "--out", "FOLDER", arguments.out,
             "Where results.json and summary.json go; by default bench-results");
}

// After "--out=", CLI11 would take the next word as the folder.
void refuse_empty_values(const CLI::App& app, const std::vector<std::string>& words) {
    for (const CLI::Option* option : app.get_options()) {
        if (std::find(words.begin(), words.end(), option->get_name() + '=') != words.end()) {
            throw CLI::ValidationError(option->get_name() + "= needs a value");
        }
    }
}

// As Google Benchmark reads the value of a switch.
bool is_true(std::string value) {
    for (char& letter : value) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    constexpr std::array<std::string_view, 6> denials{"0", "f", "n", "false", "no", "off"};
    return std::find(denials.begin(), denials.end(), value) == denials.end();
}

// Google Benchmark has no call that gives the values of these options before it starts.
void note_google_options(Arguments& arguments) {
    for (const std::string& word : arguments.passed_on) {
        const std::string name = word.substr(0, word.find('='));
        const std::string value = word.substr(std::min(name.size() + 1, word.size()));
        arguments.list |= name == "--benchmark_list_tests" && is_true(value);
        arguments.filtered |= name == "--benchmark_filter";
        arguments.google_output |= name == "--benchmark_format";
    }
}

std::string without_out(const std::vector<std::string>& words) {
    std::string text;
    for (std::size_t index = 0; index < words.size(); ++index) {
        if (words[index] == "--out") {
            ++index;
        } else if (!words[index].starts_with("--out=")) {
            text.append(1, ' ').append(words[index]);
        }
    }
    return text;
}

}  // namespace

std::optional<Arguments> parse_command_line(const std::vector<std::string>& words) {
    Arguments arguments;
    if (const std::size_t memory = memory_gibibytes(); memory != 0 && memory < 14) {
        arguments.plan.max_nodes = 2 * million;
    }
    CLI::App app(description, "orrery-bench");
    try {
        declare_options(app, arguments);
        refuse_empty_values(app, words);
        // CLI11 takes a vector's words from its back.
        app.parse(std::vector(words.rbegin(), words.rend()));
    } catch (const CLI::CallForHelp& help) {
        app.exit(help);
        benchmark::PrintDefaultHelp();
        return std::nullopt;
    } catch (const CLI::Success& version) {
        app.exit(version);
        return std::nullopt;
    } catch (const CLI::Error& fault) {
        throw std::invalid_argument(fault.what());
    }
    if (arguments.rounds == 0) {
        arguments.rounds = arguments.plan.full ? 15 : 7;
    }
    arguments.command += without_out(words);
    arguments.passed_on = app.remaining();
    note_google_options(arguments);
    return arguments;
}

}  // namespace bench
