#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// On the stored yard, whose door starts closed, with a ladder beyond it.
class CrowdCommand : public testing::Test {
protected:
    Outcome run(const std::string& queries, std::vector<std::string> arguments = {}) const {
        arguments.insert(arguments.begin(),
                         {"nav", "crowd", source_folder() / "tests/runtime/nav/fixtures/v1.obnav",
                          "--queries", folder.write("trips.csv", queries), "--json"});
        return run_ovenbird(arguments);
    }

    static double number(const json::Value& report, std::string_view key) {
        return *report.find(key)->get<double>();
    }

    TempFolder folder;
};

const std::string kTrips = "from x,y,z,to x,y,z\n35,0,10,35,0,45\n35,0,45,35,0,10\n30,0,3,56,2,3\n";

TEST_F(CrowdCommand, ReportsArrivalsAndWhyTheOthersDidNot) {
    const json::Value closed = run(kTrips).json();
    EXPECT_EQ(number(closed, "agents"), 3);
    EXPECT_EQ(number(closed, "arrived"), 2);
    EXPECT_EQ(number(*closed.find("not_arrived"), "closed_gate"), 1);
    EXPECT_NEAR(number(closed, "seconds"), 35 / 3.5 + 0.5, 0.5);
    EXPECT_LT(number(closed, "max_overlap"), 0.01);
    EXPECT_GT(number(closed, "update_ms"), 0);

    const Outcome open = run(kTrips, {"--open", "door", "--list"});
    EXPECT_EQ(open.status, 0);
    EXPECT_EQ(number(open.json(), "arrived"), 3);
    EXPECT_EQ(open.json().find("list")->get<json::Array>()->size(), 3U);
    EXPECT_EQ(number(run(kTrips, {"--seconds", "6"}).json(), "arrived"), 0);
    EXPECT_EQ(number(run(kTrips, {"--seconds", "7", "--speed", "7"}).json(), "arrived"), 2);
}

TEST_F(CrowdCommand, WarnsOfEndsOffTheMeshAndStartsThatOverlap) {
    const Outcome outcome = run("35,0,10,35,0,20\n35.2,0,10,38,0,20\n0,0,0,35,0,20\n35,0,30,0,0,0\n");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(number(outcome.json(), "arrived"), 2);
    EXPECT_NEAR(number(outcome.json(), "max_overlap"), 1, 1e-3);
    EXPECT_EQ(number(*outcome.json().find("not_arrived"), "off_mesh"), 2);
    EXPECT_THAT(outcome.out, HasSubstr("query 3 is the first whose start is not on the mesh"));
    EXPECT_THAT(outcome.out, HasSubstr("crowd.starts-overlap"));
}

TEST_F(CrowdCommand, RefusesBadInput) {
    EXPECT_THAT((std::array{run(kTrips, {"--seconds", "-1"}).status, run("1 2 3\n").status,
                            run(kTrips, {"--open", "gate"}).status}),
                ElementsAre(2, 1, 1));
}

}  // namespace
}  // namespace ovenbird::test
