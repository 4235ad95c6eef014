#include "formats/common/csv.h"

#include <ovenbird/random.h>

#include "tests/support/support.h"

namespace ovenbird {
namespace {

using testing::ElementsAre;
using Rows = std::vector<std::vector<std::string>>;

constexpr std::array<std::string_view, 1> kKey{"key"};

Rows rows_of(std::string_view text) {
    Diagnostics diagnostics;
    const std::optional<csv::Table> table = csv::read(text, kKey, "t.csv", diagnostics);
    EXPECT_EQ(test::printed(diagnostics), "");
    Rows rows;
    for (const csv::Row& row : table.value_or(csv::Table()).rows) rows.push_back(row.cells);
    return rows;
}

std::string refusal_of(std::string_view text) {
    Diagnostics diagnostics;
    EXPECT_FALSE(csv::read(text, kKey, "t.csv", diagnostics));
    return test::printed(diagnostics);
}

TEST(Csv, ReadsTablesAsSpreadsheetsSaveThem) {
    for (const char* text : {
             "key,de\na,\"x, y\"\nb,\"two\nlines\"\n",
             "\xEF\xBB\xBFkey,de\r\na,\"x, y\"\r\nb,\"two\r\nlines\"",
             "key,de\ra,\"x, y\"\rb,\"two\rlines\"\r",
             "sep=;\nKEY; De \na;x, y\nb;\"two\nlines\"\n",
             "Text, for \"Anna\"\t\n\t\n\nKey\tde\n\na\tx, y\t\t\n\t\nb\t\"two\nlines\"\n\n",
             "\"key\"|\"de\"\n\"a\"| \"x, y\" \nb|\"two\nlines\"\n",
         }) {
        EXPECT_EQ(rows_of(text), (Rows{{"a", "x, y"}, {"b", "two\nlines"}})) << text;
    }
    EXPECT_EQ(rows_of("key,de\na\n"), (Rows{{"a", ""}}));
}

TEST(Csv, NamesWhatItCannotRead) {
    using testing::HasSubstr;
    EXPECT_THAT(refusal_of("id,de\na,b\n"), HasSubstr("column \"key\""));
    EXPECT_THAT(refusal_of("key,de\n\"a\nb\",c\nd,\"open\n"),
                HasSubstr("t.csv:4: error: a quoted cell is never"));
    EXPECT_THAT(refusal_of("key,de\na,\"say \"no\"\"\n"), HasSubstr("t.csv:2: error: text follows"));
    EXPECT_THAT(refusal_of("key,de\na,x, y\n"), HasSubstr("t.csv:2: error: the row has 3 cells"));
    EXPECT_THAT(refusal_of("key,de,DE\n"), HasSubstr("two columns"));
    EXPECT_THAT(refusal_of("key,de\na,M\xFCnze\n"), HasSubstr("UTF-8"));
    EXPECT_THAT(refusal_of("key\n" + std::string(2000, ',') + "x"), HasSubstr("1024 cells"));
}

TEST(Csv, FormulasStayText) {
    for (const std::string text : {"=1+1", "+1", "-2 gold", "@home", "\t=A1", " =A1"}) {
        EXPECT_EQ(csv::as_text_cell(text), "'" + text);
    }
    EXPECT_EQ(csv::as_text_cell("'Tis so"), "'Tis so");
    EXPECT_EQ(csv::write_row(std::vector<std::string>{"a;=1", "b"}), "\"a;=1\",b\r\n");
}

TEST(Csv, ASpaceAfterEachSeparatorIsNotPartOfTheText) {
    EXPECT_THAT(rows_of("key, text\na, b\nc, \" d\"\n"),
                ElementsAre(ElementsAre("a", "b"), ElementsAre("c", " d")));
    EXPECT_THAT(rows_of("key,text\na, b\n"), ElementsAre(ElementsAre("a", " b")));
}

TEST(Csv, AnyTextComesBack) {
    constexpr std::string_view kLetters = "a,;\t|\"'=-@ \n";
    Random random(1);
    for (int round = 0; round < 2000; ++round) {
        std::string text;
        for (std::uint32_t left = random.below(6); left > 0; --left)
            text += kLetters[random.below(kLetters.size())];
        const Rows rows =
            rows_of("key,text\r\n" + csv::write_row(std::vector<std::string>{"k", csv::as_text_cell(text)}));
        ASSERT_THAT(rows, ElementsAre(ElementsAre("k", testing::_)));
        EXPECT_EQ(csv::from_text_cell(rows[0][1]), text);
    }
}

}  // namespace
}  // namespace ovenbird
