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
    "Times Orrery beside its peers, prints the figures and the targets, and writes them as JSON.";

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

void declare_options(CLI::App& app, Arguments& arguments) {
    app.allow_extras()->footer(footer);
    // `./run bench` gives an --out of its own before the user's.
    app.option_defaults()->take_last();
    app.set_version_flag("--version", "orrery-bench " ORRERY_BENCH_VERSION);
    app.add_flag("--full", arguments.plan.full,
                 "More sizes, depths, shares and thread counts, and longer rounds");
    add_count(app, "--max-nodes", arguments.plan.max_nodes, tiny, orrery::max_nodes,
              "Shrink larger scenes to N nodes; by default 10 million, or 2 million on a machine "
              "with less than 14 GiB of memory");
    add_count(app, "--rounds", arguments.rounds, 1, 1000,
              "Take each figure as the median of N rounds; by default 7, or 15 with --full");
    add_path(app, "--character", "FILE", arguments.plan.character,
             "Also animate a crowd of this glTF character");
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

// Google Benchmark has no call that gives the values of these two options.
void note_google_options(Arguments& arguments) {
    for (const std::string& word : arguments.passed_on) {
        const std::string name = word.substr(0, word.find('='));
        const std::string value = word.substr(std::min(name.size() + 1, word.size()));
        arguments.list |= name == "--benchmark_list_tests" && is_true(value);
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
