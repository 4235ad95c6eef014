#include "formats/common/files.h"

#include "tests/support/support.h"

namespace ovenbird {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Files, AFullDiskKeepsTheOldFileAndLeavesNoOther) {
    const test::TempFolder folder;
    const fs::path file = folder.write("a.txt", "old");
    Diagnostics diagnostics;
    bool written = true;
    {
        const test::FullDisk full(10);
        written = write_file(file, std::string(100, 'x'), diagnostics);
    }
    EXPECT_FALSE(written);
    EXPECT_THAT(test::printed(diagnostics), HasSubstr("a.txt: error: cannot write the file"));
    EXPECT_EQ(test::read_text(file), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, AReadOnlyFileIsNotReplaced) {
    const test::TempFolder folder;
    const fs::path file = folder.write("a.txt", "old");
    fs::permissions(file, fs::perms::owner_read);
    Diagnostics diagnostics;
    EXPECT_FALSE(write_file(file, "new", diagnostics));
    EXPECT_THAT(test::printed(diagnostics), HasSubstr("read-only"));
    EXPECT_EQ(test::read_text(file), "old");
}

TEST(Files, WritingThroughALinkKeepsTheLink) {
    const test::TempFolder folder;
    const fs::path file = folder.write("deep/a.txt", "old");
    fs::create_symlink(file, folder / "link");
    folder.write("link", "new");
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(test::read_text(file), "new");
}

TEST(Files, TheProviderRecordsPresentAndMissingFiles) {
    const test::TempFolder folder;
    FileProvider files;
    Diagnostics diagnostics;
    EXPECT_EQ(as_text(files.read(folder.write("b", "\xEF\xBB\xBFtext"), diagnostics).value()), "text");
    EXPECT_FALSE(files.read(folder / "a", diagnostics));
    EXPECT_FALSE(files.read(folder.path(), diagnostics));
    EXPECT_THAT(test::codes(diagnostics), ElementsAre("file.missing", "file.unreadable"));
    EXPECT_THAT(files.requested(), ElementsAre(folder.path(), folder / "a", folder / "b"));
}

}  // namespace
}  // namespace ovenbird
