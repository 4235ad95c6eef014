#include "tests/support/support.h"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <random>

namespace ovenbird::test {
namespace fs = std::filesystem;
namespace {

std::string shell_quoted(const std::string& text) {
    std::string quoted = "'";
    for (const char letter : text) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return quoted + "'";
}

std::uint64_t exchange_file_size_limit(std::uint64_t bytes) {
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const std::uint64_t earlier = std::exchange(limit.rlim_cur, bytes);
    setrlimit(RLIMIT_FSIZE, &limit);
    return earlier;
}

}  // namespace

fs::path corpus_folder() {
    const char* folder = std::getenv("OVENBIRD_CORPUS");
    return folder != nullptr ? folder : "";
}

fs::path source_folder() {
    return OVENBIRD_SOURCE_DIR;
}

std::string read_text(const fs::path& path) {
    Diagnostics diagnostics;
    const Bytes bytes = read_file(path, diagnostics).value_or(Bytes());
    EXPECT_EQ(printed(diagnostics), "");
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string printed(const Diagnostics& diagnostics) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics.all()) text += to_string(diagnostic) + '\n';
    return text;
}

std::vector<std::string> codes(const Diagnostics& diagnostics) {
    std::vector<std::string> found;
    for (const Diagnostic& diagnostic : diagnostics.all()) found.push_back(diagnostic.code);
    return found;
}

TempFolder::TempFolder() {
    do {
        path_ = fs::temp_directory_path() / fmt::format("ovenbird-test-{:08x}", std::random_device{}());
    } while (!fs::create_directory(path_));
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TempFolder::write(const fs::path& name, std::string_view text) const {
    Diagnostics diagnostics;
    EXPECT_TRUE(write_file(path_ / name, text, diagnostics)) << printed(diagnostics);
    return path_ / name;
}

json::Value Outcome::json() const {
    Diagnostics diagnostics;
    const std::optional<json::Value> value = json::parse(out, "standard output", diagnostics);
    EXPECT_TRUE(value) << printed(diagnostics) << out << err;
    return value.value_or(json::Value());
}

Outcome run_program(const fs::path& program, const std::vector<std::string>& arguments) {
    const TempFolder folder;
    std::string command = shell_quoted(program);
    for (const std::string& argument : arguments) command += " " + shell_quoted(argument);
    command += fmt::format(" >{} 2>{}", shell_quoted(folder / "out"), shell_quoted(folder / "err"));
    const int status = std::system(command.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(folder / "out"),
            read_text(folder / "err")};
}

Outcome run_ovenbird(const std::vector<std::string>& arguments) {
    return run_program(OVENBIRD_PROGRAM, arguments);
}

FullDisk::FullDisk(std::size_t bytes_allowed) : earlier_limit_(exchange_file_size_limit(bytes_allowed)) {
    std::signal(SIGXFSZ, SIG_IGN);
}

FullDisk::~FullDisk() {
    exchange_file_size_limit(earlier_limit_);
}

}  // namespace ovenbird::test
