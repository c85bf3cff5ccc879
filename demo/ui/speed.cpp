#include "framework/widgets.hpp"
#include "ui/panels.hpp"

#include <algorithm>
#include <cmath>

namespace demo {
namespace {

constexpr Colour gain_colour = rgb(0x7FDC9A);

/// Adds to the last line.
void show_ending_at(float right, const std::string& text, const ImVec4& colour) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(right - ImGui::CalcTextSize(text.c_str()).x);
    ImGui::TextColored(colour, "%s", text.c_str());
}

void explain(const std::string& text) {
    if (ImGui::IsItemHovered()) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(std::min(ems(26), ImGui::GetIO().DisplaySize.x - ems(2)));
        ImGui::TextUnformatted(text.c_str());
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
}

/// A bar for each contender's time, behind its name.
void show_bars(const Speeds& speeds) {
    double slowest = 0;
    for (const Turn turn : speeds.turns()) {
        slowest = std::max(slowest, speeds.nanoseconds_a_node(turn));
    }
    const float width = ImGui::GetContentRegionAvail().x;
    const float right = ImGui::GetCursorPosX() + width;
    for (const Turn turn : speeds.turns()) {
        const double nanoseconds = speeds.nanoseconds_a_node(turn);
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const ImVec2 end(corner.x + width * static_cast<float>(nanoseconds / slowest),
                         corner.y + ems(1.1F));
        const Colour colour = turn < plain_loop ? rgb(0xFFB547, 90) : rgb(0x8FA3D9, 60);
        ImGui::GetWindowDrawList()->AddRectFilled(corner, end, ImGui::GetColorU32(to_imgui(colour)),
                                                  ems(0.15F));
        ImGui::Text(" %s", speeds.name_of(turn).c_str());
        show_ending_at(right, with_unit(speeds.milliseconds(turn), 2, " ms "),
                       ImGui::GetStyleColorVec4(ImGuiCol_Text));
    }
}

void show_large(const std::string& text, Colour colour) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddText(ImGui::GetIO().Fonts->Fonts.back(), ems(1.6F), corner,
                                        ImGui::GetColorU32(to_imgui(colour)), text.c_str());
    ImGui::Dummy({0, ems(1.6F)});
}

void show_comparison(const Comparison& comparison) {
    const Speeds* speeds = comparison.speeds();
    if (speeds == nullptr) {
        return show_text(comparison.remark(), accent_colour);
    }
    const double ratio = speeds->ratio(speeds->turns().front());
    ImGui::BeginGroup();
    show_large(speeds->headline(), accent_colour);
    ImGui::TextUnformatted("posed in a millisecond");
    show_large(with_unit(ratio, 1, " times as fast"), ratio < 1 ? refusal_colour : gain_colour);
    ImGui::TextUnformatted(
        speeds->threads == 1
            ? "as the plain loop"
            : ("as the plain loop; " + with_unit(speeds->ratio(orrery_on_one), 1, " on one thread"))
                  .c_str());
    ImGui::Spacing();
    show_text("A frame of " + speeds->work.summary + ":", rgb(0x929BB3));
    show_bars(*speeds);
    ImGui::EndGroup();
    explain(with_count(speeds->rounds.back().nodes, speeds->work.noun) +
            " are posed in a frame.\n" + speeds->method());
}

/// The speed-up over one thread, beside the line on which each thread would add as much as the
/// first.
void show_plot(std::span<const ThreadSweep::Point> points) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size(ImGui::GetContentRegionAvail().x, ems(6.5F));
    const auto most = static_cast<double>(points.back().threads);
    const auto gain_at = [&](const ThreadSweep::Point& point) {
        return points.front().milliseconds() / std::max(point.milliseconds(), 1e-6);
    };
    double top = most;
    for (const ThreadSweep::Point& point : points) {
        top = std::max(top, gain_at(point));
    }
    const auto place = [&](double threads, double gain) {
        const auto across = static_cast<float>((threads - 1) / std::max(most - 1, 1.0));
        return ImVec2(
            corner.x + std::lerp(ems(2.6F), size.x - ems(0.9F), across),
            corner.y + std::lerp(size.y - ems(1.2F), ems(0.7F), static_cast<float>(gain / top)));
    };

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImU32 faint = ImGui::GetColorU32(ImGuiCol_TextDisabled);
    const auto label = [&](float x, float y, const std::string& text) {
        list.AddText(ImGui::GetFont(), ems(0.8F), {x, y}, faint, text.c_str());
    };
    list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y},
                       ImGui::GetColorU32(ImGuiCol_ChildBg), ems(0.3F));
    for (const double gain : {0.0, most / 2, most}) {
        list.AddLine(place(1, gain), place(most, gain), ImGui::GetColorU32(ImGuiCol_Border));
        label(corner.x + ems(0.3F), place(1, gain).y - ems(0.45F),
              with_unit(gain, gain == std::floor(gain) ? 0 : 1, "x"));
    }
    list.AddLine(place(1, 1), place(most, most), faint);

    const ImU32 bright = ImGui::GetColorU32(to_imgui(accent_colour));
    ImVec2 last = place(1, 1);
    float free_from = corner.x;
    for (const ThreadSweep::Point& point : points) {
        const ImVec2 here = place(static_cast<double>(point.threads), gain_at(point));
        list.AddLine(last, here, bright, ems(0.12F));
        list.AddCircleFilled(here, ems(0.2F), bright);
        last = here;
        const bool crowds_last = place(most, 0).x - here.x < ems(1.5F);
        if (&point == &points.back() || (here.x >= free_from && !crowds_last)) {
            label(here.x - ems(0.35F), corner.y + size.y - ems(1.05F),
                  std::to_string(point.threads));
            free_from = here.x + ems(1.5F);
        }
    }
    ImGui::Dummy(size);

    std::string table = "All of Orrery's time in the scene, as it runs:";
    for (const ThreadSweep::Point& point : points) {
        table += '\n' + std::to_string(point.threads) + ": " +
                 with_unit(point.milliseconds(), 3, " ms, ") + with_unit(gain_at(point), 2, "x");
    }
    explain(table);
    show_value("1 thread", with_unit(points.front().milliseconds(), 3, " ms"));
    if (points.size() > 1) {
        show_value((std::to_string(points.back().threads) + " threads").c_str(),
                   with_unit(gain_at(points.back()), 2, "x, ") +
                       with_unit(points.back().milliseconds(), 3, " ms"));
    }
}

}  // namespace

void show_speed(SceneRunner& runner) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ems(0.5F), ems(0.2F)});
    show_comparison(runner.comparison());
    ImGui::Spacing();
    const std::optional<ThreadSweep>& sweep = runner.sweep();
    if (runner.sweeping()) {
        ImGui::ProgressBar(sweep->progress(), {-1, 0}, "");
    } else if (ImGui::Button("Measure on 1 to all threads", {-1, 0})) {
        runner.sweep_threads();
    }
    if (sweep && !sweep->points().empty()) {
        show_plot(sweep->points());
    }
    ImGui::PopStyleVar();
}

}  // namespace demo
