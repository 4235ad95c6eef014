#include <fmt/core.h>

#include "tests/runtime/nav/plans.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using testing::HasSubstr;

class PathCommand : public testing::Test {
protected:
    PathCommand() {
        Plan plan = draw_plan({"...#...   ..", ".1.A...   ..", "...#..."});
        for (Plan::Polygon& polygon : plan.polygons) {
            for (Plan::Corner& corner : polygon.corners) corner.x -= nav::kTileUnits;
        }
        nav::AssemblyInput input = to_input(plan);
        input.profiles.push_back({.name = "cart"});
        input.links = {{.id = "leap", .from = {-1.5F, 0, 1.5F}, .to = {2.5F, 0, 1.5F}}};
        input.nodes = {{.id = "start", .position = {-7.5F, 0, 1.5F}}};
        Diagnostics diagnostics;
        write_file(asset, World(input).assembly.bytes, diagnostics);
    }

    Outcome run(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"nav", "path", asset});
        return run_ovenbird(arguments);
    }

    std::string ask(const std::string& to, std::vector<std::string> arguments = {}) const {
        arguments.insert(arguments.end(), {"--from", "-7.5,0,1.5", "--to", to, "--json"});
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        const json::Value result = outcome.json();
        return fmt::format("{} {:.2f} {}", *result.find("status")->get<std::string>(),
                           *result.find("length")->get<double>(),
                           result.find("points")->get<json::Array>()->size());
    }

    TempFolder folder;
    std::string asset = (folder / "yard.obnav").string();
};

TEST_F(PathCommand, ReportsEachStatusAndExitsWith0) {
    EXPECT_EQ(ask("-2,0,1.5"), "complete 5.50 2");
    EXPECT_EQ(ask("3.5,0,1.5"), "complete 11.00 4");
    EXPECT_EQ(ask("-2,0,1.5", {"--close", "A"}), "partial 2.50 2");
    EXPECT_EQ(ask("-2,2.5,1.5"), "off_mesh 0.00 0");
    EXPECT_EQ(ask("-2,2.5,1.5", {"--snap-vertical", "3"}), "complete 5.50 2");
    EXPECT_EQ(ask("-0.5,0,1.5", {"--snap-sideways", "0.2"}), "off_mesh 0.00 0");
    EXPECT_EQ(ask("-2,0,1.5", {"--profile", "cart"}), "off_mesh 0.00 0");
}

TEST_F(PathCommand, CostsBendAPathUnlessItIsExact) {
    EXPECT_EQ(ask("-5.5,0,1.5", {"--cost", "area1=9"}), "complete 2.41 4");
    EXPECT_EQ(ask("-5.5,0,1.5", {"--cost", "area1=9", "--exact"}), "complete 2.00 2");
    EXPECT_EQ(ask("-5.5,0,1.5", {"--cost", "area1=forbidden", "--exact"}), "complete 2.41 4");
}

TEST_F(PathCommand, ReadsQueriesAsSpreadsheetsSaveThem) {
    const Outcome clean =
        run({"--queries", folder.write("a.txt", "-7.5 0 1.5 -2 0 1.5\n-7.5 0 1.5 90 0 0\n")});
    EXPECT_EQ(std::ranges::count(clean.out, '\n'), 2);
    EXPECT_THAT(clean.out, testing::AllOf(HasSubstr("\"complete\""), HasSubstr("\"off_mesh\"")));
    for (const char* text : {"\xEF\xBB\xBFProbes for level "
                             "2\r\nx1,y1,z1,x2,y2,z2\r\n-7.5,0,1.5,-2,0,1.5\r\n,,,,,\r\n-7.5,0,1.5,90,0,0",
                             "# probes\r\"-7.5\";0;1.5;-2;0;1.5\r\r-7.5\t0\t1.5\t9e1\t0\t0 # far\r"}) {
        EXPECT_EQ(run({"--queries", folder.write("b.csv", text)}).out, clean.out) << text;
    }
}

TEST_F(PathCommand, NamesWhatIsWrong) {
    const Outcome short_line = run({"--queries", folder.write("q.txt", "1 2 3 4 5 6\n\n1 2 3 4 5\n")});
    EXPECT_EQ(short_line.status, 1);
    EXPECT_THAT(short_line.err, HasSubstr("q.txt:3"));
    EXPECT_THAT(short_line.out, testing::IsEmpty());
    EXPECT_THAT(run({"--queries", folder.write("q.txt", "1,5;2;3;4;5;6\n")}).err, HasSubstr("not a comma"));
    EXPECT_EQ(run({"--queries", folder.write("q.txt", "1 2 3 4 5\n1 2 3 4 5 6\n")}).status, 1);
    for (const std::string broken : {"nan", "n/a", "#DIV/0!"}) {
        EXPECT_THAT(run({"--queries", folder.write("q.txt", broken + ",2,3,4,5,6\n1,2,3,4,5,6\n")}).err,
                    HasSubstr(broken + "\" is not a number"));
    }
    EXPECT_EQ(run({"--from", "0,0,0"}).status, 2);
    const auto error = [&](const char* flag, const char* value) {
        return run({"--from", "0,0,0", "--to", "0,0,0", flag, value}).err;
    };
    EXPECT_THAT(error("--cost", "area2=2"), HasSubstr("did you mean \"area1\""));
    EXPECT_THAT(error("--cost", "area1=0"), HasSubstr("must be from"));
    EXPECT_THAT(error("--close", "door"), HasSubstr("no gate \"door\""));
    EXPECT_THAT(error("--profile", "tank"), HasSubstr("walker, cart"));
}

TEST_F(PathCommand, TheSampleProgramPrintsTheSamePath) {
    const Outcome outcome = run_program(SAMPLE_PROGRAM, {asset, "start", "3.5,0,1.5"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("complete, 11.00 m"), HasSubstr("take leap")));
    EXPECT_THAT(run_program(SAMPLE_PROGRAM, {folder.write("bad.obnav", "OVNB"), "a", "b"}).err,
                HasSubstr("cut short"));
}

}  // namespace
}  // namespace ovenbird::test
