#include <fmt/core.h>

#include <cmath>
#include <sstream>

#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using ::testing::HasSubstr;

/// ASSET stands for the stored asset.
Outcome shots(const std::string& line) {
    std::vector<std::string> arguments{"shots"};
    std::istringstream words(line + " --json");
    for (std::string word; words >> word;)
        arguments.push_back(word == "ASSET"
                                ? (source_folder() / "tests/runtime/shots/fixtures/version1.obshots").string()
                                : word);
    return run_ovenbird(arguments);
}

double number(const json::Value& object, std::string_view key) {
    return *object.find(key)->get<double>();
}

TEST(ShotCommands, WhatAimGivesSimulatePlays) {
    const std::string balls = " --ball 0.6,0.9 --ball 0.3,0.4";
    const json::Value aim = shots("aim ASSET --pocket 0 --finish 0.5,1.2" + balls).json();
    EXPECT_EQ(*aim.find("in_domain"), true);
    const json::Value played =
        shots(fmt::format("simulate --aim {} --speed {} --side {} --top {}{}", number(aim, "aim"),
                          number(aim, "speed"), number(aim, "side"), number(aim, "top"), balls))
            .json();
    const json::Array& ends = *played.find("balls")->get<json::Array>();
    EXPECT_TRUE(ends[0].find("pocket")->is_null());
    EXPECT_LT(std::hypot(number(ends[0], "x") - 0.5, number(ends[0], "y") - 1.2), 0.02);
    EXPECT_EQ(number(ends[1], "pocket"), 0);
    EXPECT_EQ(*played.find("events")->get<json::Array>()->back().find("type"), "rest");
    EXPECT_EQ(number(shots("aim ASSET --pocket 0 --finish 0.5,1.2 --raw" + balls).json(), "simulations"), 0);
    const json::Value chosen = shots("choose ASSET --profile strong" + balls).json();
    EXPECT_EQ(number(chosen.find("choices")->get<json::Array>()->front(), "pocket"), 0);
}

TEST(ShotCommands, EvaluateReportsRawAndRefined) {
    const json::Value report = shots("evaluate ASSET --cases 300 --seed 4").json();
    EXPECT_NEAR(number(*report.find("raw"), "pot_rate"), 0.92, 0.05);
    EXPECT_GT(number(*report.find("refined"), "pot_rate"), 0.99);
    EXPECT_LT(number(*report.find("refined"), "median_finish_error"), 0.02);
}

TEST(ShotCommands, BadInputIsNamed) {
    const std::string stroke = "simulate --aim 0 --speed 1 ";
    std::string crowd = stroke;
    for (int ball = 0; ball < 23; ++ball) crowd += fmt::format(" --ball 0.5,{}", 0.1 + 0.07 * ball);
    for (const auto& [line, status, cause] :
         {std::tuple{stroke + "--ball 0.5,0.5 --ball 0.52,0.5", 1,
                     "the cue ball at 0.5,0.5 and ball 1 at 0.52,0.5 overlap"},
          {stroke + "--ball -0.5,0.5", 1, "is off the table"},
          {stroke + "--ball 0.5,0.5 --top -0.9", 1, "would miscue"},
          {stroke + "--ball 0.5,0.5 --set corner_pockets.mouth=0.05", 1, "narrower than a ball"},
          {crowd, 1, "more than 22 balls"},
          {stroke + "--ball 0.5", 2, "two numbers"},
          {"aim ASSET --ball 0.5,0.5 --ball 0.3,0.3 --pocket 6 --finish 0.5,1", 2, "0 to 5"},
          {"aim ASSET --ball 0.5,0.5 --ball 0.3,0.3 --pocket 0 --finish 3,1", 1,
           "the finish at 3,1 is off the table"},
          {"choose ASSET --ball 0.5,0.5 --ball 0.3,0.3 --profile x", 1, "has strong, weak"}}) {
        const Outcome outcome = shots(line);
        EXPECT_EQ(outcome.status, status) << line;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
}

}  // namespace
}  // namespace ovenbird::test
