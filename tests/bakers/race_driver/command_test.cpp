// ovenbird race drive, on the stored asset of format version 1.
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

Outcome drive(std::vector<std::string> options) {
    const std::filesystem::path asset = source_folder() / "tests/runtime/race/fixtures/v1.obrace";
    options.insert(options.begin(), {"race", "drive", asset.string(), "--json"});
    return run_ovenbird(options);
}

double number(const json::Value& report, std::string_view key) {
    return *report.find(key)->get<double>();
}

TEST(RaceDriveCommand, ReportsFlyingLaps) {
    const Outcome outcome = drive({"--laps", "4"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const json::Value report = outcome.json();
    const json::Array& laps = *report.find("lap_times")->get<json::Array>();
    EXPECT_EQ(laps.size(), 4);
    for (const json::Value& lap : laps)
        EXPECT_NEAR(*lap.get<double>() / number(report, "line_lap_time"), 1.03, 0.03);
    for (const char* count : {"off_track", "spins", "contacts", "overtakes"})
        EXPECT_EQ(number(report, count), 0);
}

TEST(RaceDriveCommand, RepeatsForASeed) {
    const auto race = [](const char* seed) {
        return drive({"--cars", "5", "--skill", "0.7", "--pit", "2", "--seed", seed});
    };
    const Outcome first = race("1");
    EXPECT_EQ(number(first.json(), "finished"), 5);
    EXPECT_EQ(first.out, race("1").out);
    EXPECT_NE(first.out, race("2").out);
}

TEST(RaceDriveCommand, NamesWhatIsWrong) {
    EXPECT_EQ(drive({"--skill", "2"}).status, 2);
    EXPECT_EQ(drive({"--laps", "0"}).status, 2);
    EXPECT_THAT(drive({"--car", "bus"}).out, testing::HasSubstr("winged"));
    const Outcome crowded = drive({"--cars", "100"});
    EXPECT_EQ(crowded.status, 1);
    EXPECT_THAT(crowded.out, testing::HasSubstr("race.grid-too-long"));
}

}  // namespace
}  // namespace ovenbird::test
