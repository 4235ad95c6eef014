#include "formats/source/shots.h"

#include "bakers/shots/recorded.h"
#include "tests/fuzz/fuzz.h"

namespace ovenbird::fuzz {
namespace {

using namespace shots;

Point any_point(const Table& table, Input& input) {
    return {input.number(0, 1) * table.spec().width, input.number(0, 1) * table.spec().length};
}

void strike(const Table& table, const Layout& layout, Input& input) {
    const Cue cue{input.number(0, 360), input.number(0, 6), input.number(-0.4F, 0.4F),
                  input.number(-0.4F, 0.4F)};
    const Outcome outcome = table.simulate(layout, cue);
    Layout after = outcome.layout;
    if (outcome.fault != Fault::none) return;
    if (after.balls[0].on_table() || table.respot(after, 0, any_point(table, input)))
        require(static_cast<bool>(table.check(after)), "a shot leaves the balls apart and on the table");
    review(table, {layout}, {input.index(layout.count), input.index(kPocketCount)}, outcome);
}

Layout any_layout(const Table& table, Input& input) {
    const std::uint32_t count = input.index(7);
    Layout layout =
        input.random.below(2) == 0 ? table.rack(count, input.random) : table.scatter(count, input.random);
    if (input.random.below(4) == 0) layout.balls[input.random.below(2)].position = any_point(table, input);
    return layout;
}

}  // namespace

OVENBIRD_FUZZ(shots_asset, container, 1000, "tests/runtime/shots/fixtures/version1.obshots") {
    const Result<Asset> asset = Asset::open(input.bytes, allocator());
    if (!asset) return;
    const Table& table = asset->table();
    const Profile profile = asset->profile(input.index(asset->profile_count()));
    touch(profile.id);
    const Layout layout = any_layout(table, input);
    const Aim aim =
        asset->aim({layout, input.index(layout.count), input.index(kPocketCount), any_point(table, input)},
                   {.simulations = input.random.below(20)});
    require(aim.status == AimStatus::invalid || table.check(aim.cue) == Fault::none, "an aim can be played");
    strike(table, layout, input);
    Result<Planner> planner = Planner::create(*asset, allocator());
    if (!planner) return;
    Traits traits = profile.traits;
    traits.power = input.number(0, 1);
    traits.accuracy = input.number(0, 1);
    planner->start({layout, static_cast<BallSet>(input.random.next())}, traits);
    planner->think(input.random.below(16) == 0 ? 2000 : 20);
    for (const Choice& choice : planner->choices())
        require(table.check(perform(table, choice.cue, traits, input.random)) == Fault::none,
                "a choice can be played");
}

OVENBIRD_FUZZ(shots_source, text, 2000, "samples/billiards/pool.shots.json",
              "samples/billiards/snooker.shots.json") {
    const auto read = [&](std::string_view text, Diagnostics& diagnostics) {
        std::optional<source::ShotsFile> file = source::read_shots_file(text, "a.shots.json", diagnostics);
        Diagnostics faults;
        if (file && source::check_shots_file(*file, text, "a.shots.json", faults)) {
            const Table table = *Table::create(file->table);
            strike(table, any_layout(table, input), input);
        }
        return file;
    };
    round_trip(input, read, source::write_shots_file);
}

OVENBIRD_FUZZ(shots_recording, text, 1500, "tests/fuzz/seeds/shots.csv") {
    explained(read_recording(input.text(), Table(), "a.csv", input.diagnostics).has_value(), input);
}

}  // namespace ovenbird::fuzz
