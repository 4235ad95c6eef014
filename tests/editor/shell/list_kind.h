// A tiny kind, so that the shell is tested apart from any real one.
#pragma once

#include "tests/editor/support/editor_test.h"

namespace ovenbird::test {

/// *.list files: "uses FILE" lines, and "ID X Y" lines. A negative x is a problem, and so is a missing file.
std::span<const editor::EditorKind> list_kinds();

class ShellTest : public EditorTest {
protected:
    static constexpr const char* kText = "a 1 2\nb 3 4\n";

    /// A project of one list, which is open.
    void SetUp() override;
    /// Sets an element's x through the outline and the inspector.
    void set_x(const QString& id, int x);
    /// Replaces a file as git does, and waits for the editor to notice.
    void change_outside(const std::filesystem::path& path, std::string_view text);

    const std::filesystem::path file = folder / "one.list";
    const std::filesystem::path project = folder / "ovenbird.json";
};

}  // namespace ovenbird::test
