#include <dlfcn.h>

#include <set>
#include <sstream>

#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

/// Each function of the C headers, and the type of its result.
std::map<std::string, std::string> declared() {
    std::map<std::string, std::string> functions;
    for (const auto& header :
         std::filesystem::directory_iterator(source_folder() / "runtime/include/ovenbird/c")) {
        const std::string text = read_text(header);
        for (std::size_t at = 0; (at = text.find("\nOB_API ", at)) != std::string::npos;) {
            at += 8;
            const std::string start = text.substr(at, text.find('(', at) - at);
            const std::size_t gap = start.find_last_of(" \n");
            functions[start.substr(gap + 1)] = start.substr(0, gap);
        }
    }
    return functions;
}

std::set<std::string> exported(const std::string& library, const std::string& table) {
    const Outcome listed =
        run_program(OVENBIRD_NM, {table, "--defined-only", "--format=just-symbols", library});
    EXPECT_EQ(listed.status, 0) << listed.err;
    std::set<std::string> names;
    std::istringstream lines(listed.out);
    for (std::string name; lines >> name;) names.insert(name);
    return names;
}

TEST(Exports, BothLibrariesExportWhatTheHeadersDeclareAndNothingElse) {
    std::set<std::string> names;
    for (const auto& [name, result] : declared()) names.insert(name);
    ASSERT_TRUE(names.contains("ob_nav_open"));
    EXPECT_THAT(exported(OVENBIRD_SHARED, "--dynamic"), testing::ContainerEq(names));
    EXPECT_THAT(exported(OVENBIRD_STATIC, "--extern-only"), testing::ContainerEq(names));
}

TEST(Exports, EveryFunctionRefusesNullHandles) {
    // In the calling conventions of 64-bit Linux, this zeroes every register and stack slot that any reads.
    using Word = std::uint64_t;
    using Anything = std::int32_t (*)(double, double, double, double, double, double, double, double, Word,
                                      Word, Word, Word, Word, Word, Word, Word, std::array<Word, 32>);
    void* library = dlopen(OVENBIRD_SHARED, RTLD_NOW);
    ASSERT_NE(library, nullptr) << dlerror();
    for (const auto& [name, result] : declared()) {
        const auto function = reinterpret_cast<Anything>(dlsym(library, name.c_str()));
        ASSERT_NE(function, nullptr) << name;
        EXPECT_EXIT(std::_Exit(function(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, {}) == 0 &&
                               result == "ob_status"),
                    testing::ExitedWithCode(0), "")
            << name;
    }
    dlclose(library);
}

}  // namespace
}  // namespace ovenbird::test
