#include "formats/exchange/pnml.h"

#include <fmt/format.h>

#include <array>

#include "tests/support/support.h"

namespace ovenbird::pnml {
namespace {

using petri::ArcKind;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kNodes = R"(<place id="p"/><transition id="t"/>)";

std::string in_net(std::string_view body, std::string_view nodes = kNodes) {
    return fmt::format("<pnml>\n<net id=\"n\">{}\n{}</net></pnml>", nodes, body);
}

Document read_well(std::string_view text) {
    Diagnostics diagnostics;
    const std::optional<Document> document = read(to_bytes(text), "net.pnml", diagnostics);
    EXPECT_TRUE(document) << test::printed(diagnostics);
    return document.value_or(Document{});
}

std::vector<std::array<std::int64_t, 4>> behaviour_of(const petri::Net& net) {
    std::vector<std::array<std::int64_t, 4>> all;
    for (const auto& effects : petri::effects_of(net)) {
        for (const petri::Effect& e : effects) all.push_back({e.place, e.at_least, e.at_most, e.change});
        all.emplace_back();
    }
    return all;
}

TEST(Pnml, WritingAndReadingKeepsBehaviourPositionsAndGoal) {
    const petri::Net net{.name = "Tom & \"Jerry\" <é>",
                         .places = {{"arc2", "a <b>", 3, petri::Point{0.1, -20}}, {"net0", "", 0}},
                         .transitions = {{"go on", "]]>", petri::Point{1e6, 2.5}}, {"stop"}},
                         .arcs = {{ArcKind::input, 0, 0, 2},
                                  {ArcKind::read, 0, 0, 3},
                                  {ArcKind::output, 1, 0, 5},
                                  {ArcKind::inhibitor, 1, 0, 7},
                                  {ArcKind::read, 1, 1, 1}}};
    const petri::Goal goal{{{0, 1, 2}, {1, 0, 0}}, {{1, 5}}};
    Diagnostics diagnostics;
    const Document back = read_well(write(net, goal, diagnostics));
    EXPECT_THAT(test::codes(diagnostics), ElementsAre("pnml.inhibitors"));
    EXPECT_EQ(back.net.name, net.name);
    EXPECT_EQ(back.net.places, net.places);
    EXPECT_EQ(back.net.transitions, net.transitions);
    EXPECT_EQ(behaviour_of(back.net), behaviour_of(net));
    EXPECT_EQ(back.goal, goal);
}

TEST(Pnml, KnowsEverySpellingOfAnInhibitor) {
    for (const char* arc : {R"(<arc source="p" target="t" type="inhibitor"/>)",
                            "<arc source='p' target='t' type='tapnInhibitor' inscription='[0,inf)'/>",
                            R"(<arc source="p" target="t"><type value="Inhibitor"/></arc>)",
                            R"(<arc source="p" target="t"><type><text>inhibitor</text></type></arc>)",
                            R"(<arc source="p" target="t"><arctype><text> inhibitor </text></arctype></arc>)",
                            R"(<inhibitorArc source="p" target="t"/>)"}) {
        EXPECT_THAT(read_well(in_net(arc)).net.arcs, ElementsAre(petri::Arc{ArcKind::inhibitor})) << arc;
    }
}

TEST(Pnml, ReadsPrefixesLatin1AndCountsWithAColourName) {
    const Document document = read_well(
        "<?xml version='1.0' encoding='ISO-8859-1'?>\r\n<x:pnml xmlns:x='u'><x:net><x:page><x:place "
        "id='cl\xE9'>"
        "<x:initialMarking><x:value>Default,4,Red,0</x:value></x:initialMarking></x:place></x:page></x:net></"
        "x:pnml>");
    EXPECT_THAT(document.net.places, ElementsAre(petri::Place{"clé", "", 4}));
}

TEST(Pnml, ACapacityBlocksWhatWouldPassIt) {
    const Document document = read_well(
        in_net(R"(<arc source="t" target="p"><inscription><text>2</text></inscription></arc>)",
               R"(<place id="p"><capacity><value>5</value></capacity></place><transition id="t"/>)"));
    const auto effects = petri::effects_of(document.net);
    EXPECT_TRUE(petri::is_enabled(effects[0], {3}));
    EXPECT_FALSE(petri::is_enabled(effects[0], {4}));
}

TEST(Pnml, FollowsReferencesAndFlattensSubprocesses) {
    const Document document = read_well(in_net(R"(
        <transition id="sub"/><arc id="a" source="p" target="sub"/>
        <page id="sub"><net><place id="p"/><transition id="inner"/><arc id="a" source="p" target="inner"/></net></page>
        <page id="two"><referencePlace id="r1" ref="r2"/><referencePlace id="r2" ref="p"/><arc source="t" target="r1"/></page>)"));
    EXPECT_EQ(document.net.places.size(), 1U);
    EXPECT_THAT(document.net.arcs,
                ElementsAre(petri::Arc{ArcKind::input, 0, 1}, petri::Arc{ArcKind::output, 0, 0}));
}

TEST(Pnml, APageThatWouldCoverAnotherMovesBelowIt) {
    const auto place = [](const char* id, int x, int y) {
        return fmt::format("<place id='{}'><graphics><position x='{}' y='{}'/></graphics></place>", id, x, y);
    };
    const std::string pages = fmt::format("<page>{}{}</page><page>{}</page><page>{}</page>", place("a", 0, 0),
                                          place("b", 100, 100), place("c", 50, 20), place("d", 900, 0));
    std::vector<petri::Point> positions;
    for (const petri::Place& found : read_well(in_net(pages, "")).net.places)
        positions.push_back(*found.position);
    EXPECT_EQ(positions, (std::vector<petri::Point>{{0, 0}, {100, 100}, {50, 220}, {900, 0}}));
}

TEST(Pnml, AFinalMarkingIsTheGoal) {
    const Document document = read_well(in_net(
        R"(<place id="q"/><finalmarkings><marking><place idref="q"><text>1</text></place></marking></finalmarkings>)"));
    EXPECT_EQ(document.goal, (petri::Goal{{{0, 0, 0}, {1, 1, 1}}}));
}

TEST(Pnml, WarnsOnceOfEachUnknownDecoration) {
    Diagnostics diagnostics;
    EXPECT_TRUE(read(to_bytes(in_net("<definition/><definition/>")), "net.pnml", diagnostics));
    EXPECT_THAT(test::codes(diagnostics), ElementsAre("pnml.unknown-element"));
}

TEST(Pnml, BadInputNamesTheElement) {
    const auto label = [](const char* tag, const char* text) {
        return fmt::format("<{0}><text>{1}</text></{0}>", tag, text);
    };
    const auto place = [](const std::string& labels) { return "<place id='bad'>" + labels + "</place>"; };
    const auto arc = [](const std::string& labels) {
        return "<arc id='bad' source='p' target='t'>" + labels + "</arc>";
    };
    std::string deep;
    for (int depth = 0; depth < 200; ++depth) deep = "<page id='bad'>" + deep + "</page>";
    const std::pair<std::string, const char*> cases[] = {
        {"<arc id='bad' source='p' target='nowhere'/>", "pnml.dangling"},
        {"<arc id='bad' source='p' target='p'/>", "pnml.bad-arc"},
        {"<arc id='bad' source='t' target='p' type='inhibitor'/>", "pnml.bad-arc"},
        {"<place id='bad'/><transition id='bad'/>", "pnml.duplicate-id"},
        {"<place id='bad'/><page><place id='bad'/></page>", "pnml.duplicate-id"},
        {arc("") + arc(""), "pnml.duplicate-id"},
        {arc(label("inscription", "0")), "pnml.zero-weight"},
        {arc(label("inscription", "1.5")), "pnml.bad-number"},
        {arc(label("arctype", "reset")), "pnml.unsupported"},
        {place(label("initialMarking", "-1")), "pnml.bad-number"},
        {place(label("initialMarking", "1,000")), "pnml.bad-number"},
        {place(label("initialMarking", "2147483648")), "pnml.token-overflow"},
        {place(label("initialMarking", "99999999999999999999999")), "pnml.token-overflow"},
        {place(label("initialMarking", "Red,1,Blue,1")), "pnml.coloured"},
        {place("<hlinitialMarking/>"), "pnml.coloured"},
        {place("<initialMarking><token/></initialMarking>"), "pnml.unsupported"},
        {arc("<inscription><structure/></inscription>"), "pnml.unsupported"},
        {place(label("name", "cl\xE9")), "pnml.encoding"},
        {"<place id='bad'><name></place>", "pnml.broken-xml"},
        {"<referencePlace id='bad' ref='bad'/>", "pnml.reference-loop"},
        {"<transition id='u'>" + label("priority", "1") + "</transition><transition id='bad'>" +
             label("priority", "2") + "</transition>",
         "pnml.unsupported"},
        {deep, "pnml.too-deep"},
    };
    for (const auto& [body, code] : cases) {
        SCOPED_TRACE(body);
        Diagnostics diagnostics;
        EXPECT_FALSE(read(to_bytes(in_net(body)), "net.pnml", diagnostics));
        ASSERT_THAT(test::codes(diagnostics), ElementsAre(code));
        EXPECT_EQ(diagnostics.all().front().element, "bad");
        EXPECT_EQ(diagnostics.all().front().place.line, 3U);
        EXPECT_THAT(diagnostics.all().front().message, HasSubstr("\"bad\""));
    }
}

TEST(Pnml, RefusesWhatIsNoPlainNet) {
    const std::pair<const char*, const char*> cases[] = {
        {"", "pnml.broken-xml"},
        {"<svg/>", "pnml.no-net"},
        {"<pnml><net/></pnml><pnml/>", "pnml.broken-xml"},
        {"<pnml><net type='http://www.pnml.org/version-2009/grammar/symmetricnet'/></pnml>",
         "pnml.coloured"}};
    for (const auto& [text, code] : cases) {
        Diagnostics diagnostics;
        EXPECT_FALSE(read(to_bytes(text), "net.pnml", diagnostics));
        EXPECT_THAT(test::codes(diagnostics), ElementsAre(code));
    }
}

}  // namespace
}  // namespace ovenbird::pnml
