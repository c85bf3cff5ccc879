#include "harness/machine.hpp"

#include <benchmark/benchmark.h>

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

std::vector<Fact> machine_facts() {
    const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
    std::vector<Fact> facts{
        {"Processor", system_value("/proc/cpuinfo", "model name")},
        {"Logical cores", std::to_string(cpu.num_cpus) + " at " +
                              std::to_string(static_cast<int>(cpu.cycles_per_second / 1e6)) +
                              " MHz"},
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
    int largest = 0;
    for (const auto& cache : benchmark::CPUInfo::Get().caches) {
        largest = std::max(largest, cache.size);
    }
    return static_cast<std::size_t>(largest);
}

}  // namespace bench
