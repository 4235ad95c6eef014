#include "bakers/quest/translation.h"

#include "tests/bakers/quest/campaign/campaigns.h"

namespace ovenbird::quest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Sources story() {
    return test::sources_of(R"('title': 'Tale', 'quests': [{'id': 'q', 'title': '=SUM(A1)'}],
        'steps': [{'id': 's', 'quest': 'q', 'title': 'Go', 'journal': 'One, two\nthree'}])");
}

std::vector<std::string> import(Sources& sources, std::string_view table) {
    Diagnostics diagnostics;
    import_text(sources, table, "de.csv", diagnostics);
    return test::codes(diagnostics);
}

TEST(Translation, TheTableKeepsTextAsText) {
    EXPECT_EQ(export_text(test::campaign_of(story()), std::vector<std::string>{"de"}),
              "\xEF\xBB\xBF"
              "key,context,original,de,outdated\r\n"
              "title,the campaign,Tale,,\r\n"
              "q.title,\"quest \"\"=SUM(A1)\"\"\",'=SUM(A1),,\r\n"
              "s.title,\"step \"\"Go\"\" of quest \"\"=SUM(A1)\"\"\",Go,,\r\n"
              "s.journal,\"step \"\"Go\"\" of quest \"\"=SUM(A1)\"\"\",\"One, two\nthree\",,\r\n");
}

TEST(Translation, ReachesTheGameAndComesBackUnchanged) {
    Sources sources = story();
    EXPECT_THAT(import(sources,
                       "For Anna\r\nKey;DE;pt-BR\r\nq.title;'=SUMME;\r\n s.journal ;\"Eins, "
                       "zwei\r\ndrei\";Um\r\ngone.title;Weg;\r\n"),
                ElementsAre("text.unknown-key"));
    const Campaign campaign = test::campaign_of(sources);
    const test::Game game(campaign);
    const LanguageIndex german = game.asset.find_language("de").value();
    const ElementIndex step = game.asset.find_element("s");
    EXPECT_EQ(game.asset.title(game.asset.find_element("q"), german), "=SUMME");
    EXPECT_EQ(game.asset.journal(step, german), "Eins, zwei\ndrei");
    EXPECT_EQ(game.asset.title(step, german), "Go");
    EXPECT_EQ(game.asset.journal(step, game.asset.find_language("pt-BR").value()), "Um");
    EXPECT_FALSE(game.asset.find_language("fr"));

    Diagnostics diagnostics;
    EXPECT_EQ(import_text(sources, export_text(campaign), "", diagnostics).value().translations, 0);
    EXPECT_EQ(export_text(read_asset({"", game.bytes, "", diagnostics}).value()), export_text(campaign));
    EXPECT_EQ(test::printed(diagnostics), "");
}

TEST(Translation, IsOutdatedFromAnEditUntilTheTranslatorSaysOtherwise) {
    Sources sources = story();
    import(sources, "key,de\ns.title,Geh\n");
    sources[0].content.steps[0].title = "Go!";
    const auto is_outdated = [&] {
        Diagnostics diagnostics;
        const bool marked =
            export_text(compile(sources, {}, diagnostics).value()).find(",Geh,de\r\n") != std::string::npos;
        EXPECT_EQ(test::codes(diagnostics),
                  std::vector<std::string>(marked ? 1 : 0, "quest.stale-translation"));
        return marked;
    };
    EXPECT_TRUE(is_outdated());
    import(sources, export_text(test::campaign_of(sources)));
    EXPECT_TRUE(is_outdated());
    import(sources, "key,original,de,outdated\ns.title,Go!,Geh,\n");
    EXPECT_FALSE(is_outdated());
    EXPECT_THAT(import(sources, "key,original,de\ns.title,Go,Lauf\n"),
                ElementsAre("quest.stale-translation"));
}

TEST(Translation, AnAmbiguousTableChangesNothing) {
    Sources sources = story();
    EXPECT_THAT(import(sources, "key,de\ns.title,Geh\ns.title,Lauf\n"), ElementsAre("text.duplicate-key"));
    EXPECT_THAT(import(sources, "key,German\ns.title,Geh\n"),
                ElementsAre("text.unknown-column", "text.no-language"));
    EXPECT_EQ(sources[0].content, story()[0].content);
}

TEST(Translation, TheCommandSavesEachTextInItsElementsFile) {
    const test::TempFolder folder;
    const std::string root_text = test::quest_text("'includes': ['b.quest.json']");
    const auto root = folder.write("a.quest.json", root_text);
    const auto part = folder.write("b.quest.json", test::quest_text("'steps': [{'id': 's', 'title': 'Go'}]"));
    EXPECT_EQ(test::run_ovenbird(
                  {"quest", "text", root, "--import", folder.write("in.csv", "key,de\ns.title,Geh\n")})
                  .status,
              0);
    EXPECT_EQ(test::read_text(root), root_text);
    EXPECT_THAT(test::read_text(part), HasSubstr("Geh"));
    EXPECT_EQ(
        test::run_ovenbird({"quest", "text", root, "-o", folder / "out.csv", "--language", "fr"}).status, 0);
    EXPECT_THAT(test::read_text(folder / "out.csv"), HasSubstr("Go,Geh,,\r\n"));
    EXPECT_EQ(test::run_ovenbird({"quest", "text", root, "-o", part}).status, 2);
    EXPECT_EQ(test::run_ovenbird({"quest", "text", root}).status, 2);
}

}  // namespace
}  // namespace ovenbird::quest
