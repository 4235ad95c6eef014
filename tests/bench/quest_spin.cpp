#include "tests/bench/quest_spin.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "formats/common/files.h"

namespace ovenbird::bench {
namespace {

std::string promela_of(const petri::Net& net) {
    std::string text;
    for (std::size_t p = 0; p < net.places.size(); ++p)
        text += fmt::format("byte p{} = {};\n", p, net.places[p].initial);
    text += "active proctype net() {\nend: do\n";
    for (const std::vector<petri::Effect>& effects : petri::effects_of(net)) {
        std::string guard = "true";
        std::string changes;
        for (const petri::Effect& effect : effects) {
            if (effect.at_least > 0) guard += fmt::format(" && p{} >= {}", effect.place, effect.at_least);
            if (effect.at_most < petri::kMaxTokens)
                guard += fmt::format(" && p{} <= {}", effect.place, effect.at_most);
            if (effect.change != 0)
                changes += fmt::format("; p{0} = p{0} + ({1})", effect.place, effect.change);
        }
        text += fmt::format(":: d_step {{ {}{} }}\n", guard, changes);
    }
    return text + "od\n}\n";
}

double children_seconds() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

std::optional<SpinRun> run_here(const petri::Net& net, bool breadth_first) {
    Diagnostics diagnostics;
    if (!write_file("net.pml", promela_of(net), diagnostics)) return std::nullopt;
    const std::string compile =
        fmt::format("spin -a net.pml >log 2>&1 && gcc -O2 -DSAFETY -DNOREDUCE {} -o pan pan.c >log 2>&1",
                    breadth_first ? "-DBFS" : "");
    if (std::system(compile.c_str()) != 0) return std::nullopt;
    const double before = children_seconds();
    if (std::system("./pan -w24 -m3000000 >log 2>&1") != 0) return std::nullopt;
    SpinRun run{.seconds = children_seconds() - before};
    std::ifstream log("log");
    for (std::string word, previous; log >> word; previous = word) {
        if (word == "states,") run.states = previous;
        if (!run.states.empty()) return run;
    }
    return std::nullopt;
}

}  // namespace

std::optional<SpinRun> run_spin(const petri::Net& net, bool breadth_first) {
    namespace fs = std::filesystem;
    std::string folder = (fs::temp_directory_path() / "ovenbird-spin-XXXXXX").string();
    if (mkdtemp(folder.data()) == nullptr) return std::nullopt;
    const fs::path home = fs::current_path();
    fs::current_path(folder);
    std::optional<SpinRun> run = run_here(net, breadth_first);
    fs::current_path(home);
    fs::remove_all(folder);
    return run;
}

double peak_mebibytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

}  // namespace ovenbird::bench
