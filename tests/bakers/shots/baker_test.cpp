#include "bakers/shots/baker.h"

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <pugixml.hpp>

#include "bakers/shots/evaluation.h"
#include "bakers/shots/kind.h"
#include "tests/support/support.h"

namespace ovenbird::shots {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kSmall = R"("training": {"shots": 4000, "epochs": 4, "width": 32, "layers": 2})";

class ShotBaker : public ::testing::Test {
protected:
    std::optional<Bytes> bake(std::string_view members, std::vector<Setting> settings = {},
                              Progress::Callback callback = {}) {
        FileProvider files;
        Progress progress(std::move(callback));
        diagnostics = {};
        options.settings = std::move(settings);
        const auto file = folder.write("a.shots.json", fmt::format("{{\"version\": 1,\n{}}}", members));
        std::optional<Baked> baked = kind().bake({file, options, files, progress, diagnostics});
        return baked ? std::optional(std::move(baked->bytes)) : std::nullopt;
    }

    std::string refusal(std::string_view members, std::vector<Setting> settings = {}) {
        EXPECT_FALSE(bake(members, std::move(settings)));
        return test::printed(diagnostics);
    }

    Contents contents(const std::optional<Bytes>& bytes) {
        EXPECT_TRUE(bytes) << test::printed(diagnostics);
        return read_contents({{}, bytes.value(), {}, diagnostics}).value();
    }

    /// Pots on the near half of a table, as another program might write them.
    static std::string recording(const Table& table, std::uint32_t count) {
        Progress progress;
        std::string text = "pocket,cue_x,cue_y,ball_x,ball_y,aim,speed,side,top,finish_x,finish_y\n";
        for (const Shot& shot :
             sample_requests(table, {0.5F, 3, 0.3F, 45}, count, 9, ShotSet::evaluation, progress)) {
            if (shot.pocket % 3 == 1) continue;
            text += fmt::format("{},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f}\n",
                                shot.pocket, shot.cue_ball.x, shot.cue_ball.y, shot.ball.x, shot.ball.y,
                                shot.cue.aim, shot.cue.speed, shot.cue.side, shot.cue.top, shot.finish.x,
                                shot.finish.y);
        }
        return text;
    }

    std::optional<Bytes> bake_recording(std::string_view text, const char* epochs = "2") {
        folder.write("shots.csv", text);
        return bake(kSmall, {{"training.recorded", "shots.csv"}, {"training.epochs", epochs}});
    }

    test::TempFolder folder;
    BakeOptions options;
    Diagnostics diagnostics;
};

TEST_F(ShotBaker, LearnsToPlayPosition) {
    std::string stage;
    const auto bytes = bake(kSmall, {{"training.shots", "30000"}, {"training.epochs", "6"}},
                            [&](std::string_view name, double) {
                                if (name.starts_with("Training")) stage = name;
                                return true;
                            });
    const Contents baked = contents(bytes);
    EXPECT_THAT(stage, HasSubstr("epoch 6 of 6, loss -"));
    EXPECT_EQ(baked.report.test_shots, 3750);
    EXPECT_GT(baked.report.coverage, 0.95);
    EXPECT_LT(baked.epochs.back().validation_loss, baked.epochs.front().validation_loss - 0.3);
    const Asset asset = *Asset::open(*bytes);
    Progress progress;
    const auto fresh =
        sample_requests(asset.table(), baked.settings.limits, 500, 3, ShotSet::evaluation, progress);
    const Score raw = score_of(finish_errors(asset, fresh, {.simulations = 0}));
    EXPECT_GT(raw.pot_rate, 0.8);
    EXPECT_LT(
        raw.median_error,
        score_of(finish_errors(asset, fresh, {.simulations = 0, .use_network = false})).median_error / 2);
    EXPECT_NEAR(raw.median_error, baked.report.raw.median_error, 0.04);
    EXPECT_GT(baked.report.refined.pot_rate, 0.99);
    EXPECT_LT(baked.report.refined.median_error, 0.02);

    const Bytes svg = kind().exporters[0].convert({{}, *bytes, {}, diagnostics}, {}).value();
    pugi::xml_document picture;
    ASSERT_TRUE(picture.load_buffer(svg.data(), svg.size()));
    EXPECT_GT(picture.select_nodes("//rect").size(), 140) << "two heat maps";
}

TEST_F(ShotBaker, TheBytesFollowTheSeedAndNotTheThreads) {
    const auto alone = tbb::task_arena(1).execute([&] { return bake(kSmall); });
    ASSERT_TRUE(alone) << test::printed(diagnostics);
    EXPECT_TRUE(alone == tbb::task_arena(2).execute([&] { return bake(kSmall); }));
    options.seed = 2;
    EXPECT_FALSE(alone == bake(kSmall));
}

TEST_F(ShotBaker, AnInterruptedRunResumesToTheSameBytes) {
    const auto whole = bake(kSmall);
    options.checkpoint = folder / "a.checkpoint";
    const auto stop_at = [](double share) {
        return [share](std::string_view stage, double done) {
            return !stage.starts_with("Training") || done < share;
        };
    };
    EXPECT_FALSE(bake(kSmall, {}, stop_at(0.3)));
    EXPECT_FALSE(bake(kSmall, {}, stop_at(0.75)));
    const std::string saved = test::read_text(options.checkpoint);
    EXPECT_TRUE(bake(kSmall) == whole);
    EXPECT_THAT(test::printed(diagnostics), HasSubstr("resumed from its checkpoint, at 75%"));
    EXPECT_FALSE(std::filesystem::exists(options.checkpoint));

    folder.write("a.checkpoint", saved.substr(0, saved.size() / 2));
    EXPECT_TRUE(bake(kSmall) == whole) << "a damaged checkpoint is ignored";
    folder.write("a.checkpoint", saved);
    EXPECT_TRUE(bake(kSmall, {{"cloth.rolling", "0.02"}}));
    EXPECT_THAT(test::codes(diagnostics), ::testing::Not(Contains("shots.resumed")));
}

TEST_F(ShotBaker, ANewProfileDoesNotTrainAgain) {
    struct Cache : PartCache {
        std::optional<Bytes> find(std::span<const std::byte> inputs) override {
            return as_text(inputs) == key ? std::optional(part) : std::nullopt;
        }
        void store(std::span<const std::byte> inputs, std::span<const std::byte> bytes) override {
            key = as_text(inputs);
            part.assign(bytes.begin(), bytes.end());
        }
        std::string key;
        Bytes part;
    } cache;
    const std::string with_profile = std::string(kSmall) + R"(, "profiles": [{"id": "a", "spin": 0.5}])";
    const auto cold = bake(with_profile);
    options.parts = &cache;
    bake(kSmall);
    const auto never = [](std::string_view, double) { return false; };
    EXPECT_TRUE(cold && bake(with_profile, {}, never) == cold);
    EXPECT_FALSE(bake(with_profile, {{"training.seed", "5"}}, never));
}

TEST_F(ShotBaker, BadSourcesAndBadResultsAreNamed) {
    EXPECT_THAT(refusal(R"("side_pockets": {"mouth": 0.05})"),
                ::testing::ContainsRegex(
                    ":2:27: error: .*side pockets are narrower than a ball: the mouth is 50 mm"));
    EXPECT_THAT(refusal(R"("strokes": {"max_offset": 0.8})"), HasSubstr("would miscue"));
    EXPECT_THAT(refusal(R"("cloth": {"roling": 0.01})"), HasSubstr("did you mean \"rolling\""));
    EXPECT_THAT(refusal(R"("table": {"pockets": false})"), HasSubstr("shots.no-pockets"));
    EXPECT_THAT(refusal(R"("training": {"width": 128})"), HasSubstr("shots.too-large"));
    EXPECT_THAT(refusal(R"("profiles": [{"id": "a"}, {"id": "a"}])"), HasSubstr("used twice"));
    EXPECT_THAT(refusal(kSmall, {{"training.epoch", "1"}}), HasSubstr("setting.unknown"));
    EXPECT_THAT(refusal(kSmall, {{"strokes.min_speed", "0.01"}, {"strokes.max_speed", "0.012"}}),
                HasSubstr("shots.nothing-pots"));
    for (const char* rate : {"1", "50", "1e9"})
        EXPECT_THAT(refusal(kSmall, {{"training.learning_rate", rate}}), HasSubstr("training diverged"))
            << rate;
    refusal(kSmall, {{"quality.pot_rate", "0.99"}, {"quality.finish_error", "0.01"}});
    EXPECT_THAT(test::codes(diagnostics), ElementsAre("shots.below-quality", "shots.below-quality"));
}

TEST_F(ShotBaker, LearnsFromRecordedShotsAndKnowsWhatTheyLack) {
    const auto bytes = bake_recording(recording(Table(), 9000) + ",0.5,0.5,0.5,1.5,80,3,0,0,0.7,1.1\n", "16");
    const Contents baked = contents(bytes);
    EXPECT_THAT(test::codes(diagnostics), ElementsAre("shots.rows-left-out", "shots.low-coverage"));
    EXPECT_EQ(baked.report.test_shots, baked.report.validation_shots);
    EXPECT_GT(baked.report.raw.pot_rate, 0.6);
    EXPECT_NEAR(baked.report.coverage, 0.45, 0.15);
    EXPECT_NEAR(baked.settings.limits.max_speed, 3, 0.01);
    const Asset asset = *Asset::open(*bytes);
    EXPECT_TRUE(asset.aim(Shot{{0.6, 0.9}, {0.3, 0.4}, 0, {}, {0.5, 1}}.request()).in_domain);
    EXPECT_FALSE(asset.aim(Shot{{0.7, 1.1}, {0.3, 1}, 1, {}, {0.5, 1}}.request()).in_domain)
        << "no side pockets";

    EXPECT_TRUE(bake_recording(recording(*Table::create({.rolling_friction = 0.02}), 500)));
    EXPECT_THAT(test::codes(diagnostics), Contains("shots.other-physics"));
}

TEST_F(ShotBaker, ReadsARecordingAsASpreadsheetSavesIt) {
    const std::string clean = recording(Table(), 500);
    const auto expected = bake_recording(clean);
    std::string saved = "\xEF\xBB\xBFOur shots\r\n\r\n";
    for (const char letter : clean) {
        saved += letter == ','    ? ";"
                 : letter == '.'  ? ","
                 : letter == '\n' ? "\r\n"
                                  : std::string(1, static_cast<char>(std::toupper(letter)));
    }
    EXPECT_TRUE(expected && bake_recording(saved) == expected) << test::printed(diagnostics);

    const std::string header = clean.substr(0, clean.find('\n') + 1);
    for (const auto& [row, cause] :
         {std::pair{"0,0.5,0.5,0.51,0.5,0,1,0,0,0.5,0.5", "overlap"},
          {"0,0.5,0.5,1.5,0.5,0,1,0,0,0.5,0.5", "ball 1 at 1.5,0.5 is off the table"},
          {"0,0.5,0.5,0.7,0.5,0,1,0.9,0,0.5,0.5", "miscue"},
          {"6,0.5,0.5,0.7,0.5,0,1,0,0,0.5,0.5", "pocket takes 0 to 5"},
          {"0,0.5,0.5,0.7,0.5,0,fast,0,0,0.5,0.5", "speed takes a number"}}) {
        EXPECT_FALSE(bake_recording(header + row));
        EXPECT_THAT(test::printed(diagnostics), ::testing::AllOf(HasSubstr("shots.csv:2"), HasSubstr(cause)));
    }
    EXPECT_FALSE(bake_recording(header));
    EXPECT_THAT(test::printed(diagnostics), HasSubstr("at least 200"));
}

TEST_F(ShotBaker, TheSourcesOpenAndTheSchemaAgreesWithTheReader) {
    options.check_only = true;
    for (const char* name : {"samples/billiards/pool.shots.json", "samples/billiards/snooker.shots.json",
                             "tests/runtime/shots/fixtures/version1.shots.json"}) {
        FileProvider files;
        Progress progress([](std::string_view, double) { return false; });
        EXPECT_TRUE(kind().bake({test::source_folder() / name, options, files, progress, diagnostics}))
            << name;
    }
    const std::string text = test::read_text(test::source_folder() / "samples/billiards/pool.shots.json");
    source::ShotsFile pool = source::read_shots_file(text, {}, diagnostics).value();
    EXPECT_EQ(source::write_shots_file(pool), text);
    EXPECT_EQ(pool.table, TableSpec());
    const json::Value schema =
        json::parse(test::read_text(test::source_folder() / "formats/source/schemas/shots.schema.json"), {},
                    diagnostics)
            .value();
    for (const source::ShotsNumber& number : source::numbers_of(pool)) {
        const json::Value* entry =
            schema.find("properties")->find(number.section)->find("properties")->find(number.key);
        ASSERT_NE(entry, nullptr) << number.name();
        EXPECT_EQ(*entry->find("minimum")->get<double>(), number.range.low) << number.name();
        EXPECT_EQ(*entry->find("maximum")->get<double>(), number.range.high) << number.name();
    }
}

}  // namespace
}  // namespace ovenbird::shots
