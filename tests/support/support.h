// What tests of every layer share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "formats/common/files.h"
#include "formats/common/json.h"

/// Skips a test that needs the public data which the project does not carry.
#define OVENBIRD_NEEDS_CORPUS()                                                       \
    if (::ovenbird::test::corpus_folder().empty()) {                                  \
        GTEST_SKIP() << "OVENBIRD_CORPUS is not set, so this corpus test is skipped"; \
    }

namespace ovenbird::test {

/// Empty without OVENBIRD_CORPUS.
std::filesystem::path corpus_folder();
/// The root of the checkout.
std::filesystem::path source_folder();

/// Fails the test when the file cannot be read.
std::string read_text(const std::filesystem::path& path);

/// All diagnostics as the command line prints them.
std::string printed(const Diagnostics& diagnostics);
std::vector<std::string> codes(const Diagnostics& diagnostics);

/// A new folder that is removed with the object.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
    std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;

private:
    std::filesystem::path path_;
};

struct Outcome {
    int status = -1;
    std::string out;
    std::string err;

    /// Standard output, parsed. Fails the test when it is not JSON.
    json::Value json() const;
};

Outcome run_program(const std::filesystem::path& program, const std::vector<std::string>& arguments);
/// The test's target must depend on the target `ovenbird`.
Outcome run_ovenbird(const std::vector<std::string>& arguments);

/// While it lives, writes fail past a size, as on a full disk.
class FullDisk {
public:
    explicit FullDisk(std::size_t bytes_allowed);
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk();

private:
    std::uint64_t earlier_limit_;
};

}  // namespace ovenbird::test
