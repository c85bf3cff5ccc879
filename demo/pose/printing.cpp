#include "pose/printing.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ostream>
#include <string_view>

namespace pose {
namespace {

/// Deeper rows print their depth as a number. Indenting them would make a chain's output quadratic.
constexpr std::size_t deepest_indent = 32;

/// A longer label shifts the position on its own row, and does not widen the column for the others.
constexpr std::size_t widest_column = 72;

struct Row {
    std::uint32_t node = 0;
    std::size_t depth = 0;
};

std::vector<Row> depth_first(const orrery::gltf::Model& model) {
    const orrery::Skeleton skeleton = model.skeleton();
    std::vector<Row> rows;
    std::vector<Row> waiting;
    for (std::uint32_t root = 0; root < skeleton.joint_count(); ++root) {
        if (skeleton.parents()[root] == orrery::no_parent) {
            waiting.push_back({root, 0});
        }
        while (!waiting.empty()) {
            const Row row = rows.emplace_back(waiting.back());
            waiting.pop_back();
            const std::vector<std::uint32_t>& children = model.nodes()[row.node].children;
            for (std::size_t left = children.size(); left > 0; --left) {
                waiting.push_back({children[left - 1], row.depth + 1});
            }
        }
    }
    return rows;
}

std::string entry_label(std::size_t index, const std::string& name) {
    return '[' + std::to_string(index) + ']' + (name.empty() ? "" : " ") + name;
}

std::string row_label(const orrery::gltf::Model& model, const Row& row) {
    std::string label(2 * std::min(row.depth, deepest_indent), ' ');
    if (row.depth > deepest_indent) {
        label += "(depth " + std::to_string(row.depth) + ") ";
    }
    return label + entry_label(row.node, model.nodes()[row.node].name);
}

std::size_t character_count(std::string_view utf8) {
    return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

/// The fewest digits that give the float back. Adding zero turns -0 into 0.
std::string exact(float number) {
    char text[32];
    return {text, std::to_chars(text, std::end(text), number + 0.0F).ptr};
}

/// To four decimal places, without the zeros at the end.
std::string rounded(double number) {
    const auto nearest = static_cast<float>(std::round(number * 1e4) / 1e4);
    char text[64];
    return {text,
            std::to_chars(text, std::end(text), nearest + 0.0F, std::chars_format::fixed).ptr};
}

void print_matrices(std::span<const glm::mat4> matrices, std::ostream& out) {
    out << '[';
    for (std::size_t index = 0; index < matrices.size(); ++index) {
        out << (index == 0 ? "\n  [" : ",\n  [");
        for (int entry = 0; entry < 16; ++entry) {
            out << (entry == 0 ? "" : ", ") << exact(matrices[index][entry / 4][entry % 4]);
        }
        out << ']';
    }
    out << (matrices.empty() ? "]" : "\n]");
}

std::string counted(std::size_t count, const std::string& noun) {
    return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

template <class Entry, class Describe>
void print_section(const char* title, std::span<const Entry> entries, const Describe& describe,
                   std::ostream& out) {
    out << title << (entries.empty() ? ": none\n" : ":\n");
    for (std::size_t index = 0; index < entries.size(); ++index) {
        out << "  " << entry_label(index, entries[index].name) << "  (" << describe(entries[index])
            << ")\n";
    }
}

}  // namespace

void print_tree(const orrery::gltf::Model& model, const Pose& pose, std::ostream& out) {
    const std::vector<Row> rows = depth_first(model);
    if (rows.empty()) {
        out << "The model has no nodes.\n";
    }
    std::size_t column = 0;
    for (const Row& row : rows) {
        column = std::max(column, std::min(character_count(row_label(model, row)), widest_column));
    }
    for (const Row& row : rows) {
        const std::string label = row_label(model, row);
        const glm::vec4 position = pose.worlds[row.node][3];
        out << label << std::string(column - std::min(column, character_count(label)), ' ') << "  ("
            << rounded(position.x) << ", " << rounded(position.y) << ", " << rounded(position.z)
            << ")\n";
    }
}

void print_json(const Pose& pose, std::ostream& out) {
    out << "{\"world\": ";
    print_matrices(pose.worlds, out);
    out << ", \"skins\": [";
    for (std::size_t index = 0; index < pose.palettes.size(); ++index) {
        out << (index == 0 ? "" : ", ");
        print_matrices(pose.palettes[index], out);
    }
    out << "]}\n";
}

void print_contents(const orrery::gltf::Model& model, std::ostream& out) {
    print_section(
        "Animations", model.animations(),
        [](const auto& animation) { return rounded(animation.clip.duration()) + " s"; }, out);
    print_section(
        "Skins", model.skins(),
        [](const auto& skin) { return counted(skin.skin.joint_count(), "joint"); }, out);
    print_section(
        "Scenes", model.scenes(),
        [](const auto& scene) { return counted(scene.roots.size(), "root"); }, out);
}

}  // namespace pose
