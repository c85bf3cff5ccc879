#include "harness/machine.hpp"

// Only for oneTBB before 2021.9.
#define TBB_PREVIEW_TASK_ARENA_CONSTRAINTS_EXTENSION 1

#include <benchmark/benchmark.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace bench {
namespace {

// What follows `key` and a colon in one of Linux's files. Empty on other systems.
std::string system_value(const char* path, const std::string& key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(key)) {
            return line.erase(0, line.find_first_not_of(" \t:", key.size()));
        }
    }
    return "";
}

std::string caches() {
    std::string text;
    for (const auto& cache : benchmark::CPUInfo::Get().caches) {
        if (cache.type != "Instruction") {
            text += (text.empty() ? "L" : ", L") + std::to_string(cache.level) + " " +
                    std::to_string(cache.size / 1024) + " KiB";
        }
    }
    return text;
}

}  // namespace

Cores count_cores(std::size_t most) {
    const auto count = [&](tbb::core_type_id type) {
        tbb::task_arena::constraints wanted;
        wanted.set_core_type(type).set_max_threads_per_core(1);
        return std::min(most, static_cast<std::size_t>(tbb::info::default_concurrency(wanted)));
    };
    return {most, count(tbb::task_arena::automatic), count(tbb::info::core_types().back())};
}

std::vector<Fact> machine_facts(const Cores& cores) {
    std::vector<Fact> facts{
        {"Processor", system_value("/proc/cpuinfo", "model name")},
        {"Cores", std::to_string(cores.logical) + " logical, " + std::to_string(cores.physical) +
                      " physical, " + std::to_string(cores.physical - cores.fast) +
                      " of them efficiency cores"},
        {"Caches", caches()},
        {"Memory", memory_gibibytes() == 0 ? "" : std::to_string(memory_gibibytes()) + " GiB"},
        {"Huge pages", system_value("/sys/kernel/mm/transparent_hugepage/enabled", "")},
        {"Build", ORRERY_BENCH_BUILD},
    };
    std::erase_if(facts, [](const Fact& fact) { return fact.value.empty(); });
    return facts;
}

std::size_t memory_gibibytes() {
    return std::strtoull(system_value("/proc/meminfo", "MemTotal").c_str(), nullptr, 10) >> 20U;
}

std::size_t largest_cache_bytes() {
    const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
    std::size_t largest = 0;
    for (const auto& cache : cpu.caches) {
        const int copies = cache.num_sharing > 0 ? cpu.num_cpus / cache.num_sharing : 1;
        largest = std::max(largest, static_cast<std::size_t>(cache.size) *
                                        static_cast<std::size_t>(std::max(copies, 1)));
    }
    return largest;
}

}  // namespace bench
