#include "tests/support/support.h"

namespace ovenbird {
namespace {

TEST(BehaviourCommands, ImportBakeAndRunATree) {
    const test::TempFolder folder;
    const std::string xml = folder.write(
        "door.xml",
        R"(<root BTCPP_format="4"><BehaviorTree ID="Door"><Sequence><Open/><Enter/></Sequence></BehaviorTree></root>)");
    const std::string source = folder / "door.behaviour.json";
    const std::string asset = folder / "door.obbehaviour";
    EXPECT_EQ(test::run_ovenbird({"behaviour", "import", xml, "-o", source}).status, 0);
    EXPECT_EQ(test::run_ovenbird({"behaviour", "import", xml, "-o", source}).status, 1);
    EXPECT_EQ(test::run_ovenbird({"bake", xml, "-o", asset}).status, 0);
    for (const std::string& input : {xml, source, asset}) {
        const json::Value report =
            test::run_ovenbird({"behaviour", "run", input, "--ticks", "30", "--seed", "1", "--json"}).json();
        const json::Value& agent = report.find("agents")->get<json::Array>()->at(0);
        EXPECT_EQ(*agent.find("trace")->get<json::Array>()->back().find("active"),
                  json::Value(json::Array{"sequence", "Enter"}));
    }
    EXPECT_THAT(test::run_ovenbird({"behaviour", "run", source}).out,
                testing::HasSubstr("agent Door, active sequence, Open"));
    EXPECT_EQ(test::run_ovenbird({"behaviour", "run", source, "--ticks", "2000000"}).status, 2);
}

}  // namespace
}  // namespace ovenbird
