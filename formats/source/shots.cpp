#include "formats/source/shots.h"

#include <fmt/core.h>

#include <set>

#include "formats/baked/shots.h"
#include "formats/source/document.h"
#include "runtime/src/shots/spec_numbers.h"

namespace ovenbird::source {
namespace {

using json::Fields;

void add_table(shots::TableSpec& table, std::vector<ShotsNumber>& numbers) {
    const auto add = [&](std::string_view section, std::string_view key, double& value, std::string_view unit,
                         std::string_view help) {
        for (const shots::SpecNumber& known : shots::numbers_of(table)) {
            if (known.value == &value)
                numbers.push_back({section, key, &value, {known.low, known.high}, unit, help});
        }
    };
    add("table", "width", table.width, "m", "Between the long rails' cushions.");
    add("table", "length", table.length, "m", "Between the short rails' cushions.");
    add("balls", "radius", table.ball_radius, "m", "Of every ball.");
    add("balls", "restitution", table.ball_restitution, "",
        "The share of closing speed with which balls part.");
    add("balls", "friction", table.ball_friction, "", "Between balls that slip fast.");
    add("balls", "slow_friction", table.ball_friction_slow, "", "Added between balls that hardly slip.");
    add("balls", "friction_decay", table.ball_friction_decay, "s/m",
        "How fast that addition fades with slip.");
    add("balls", "miscue_offset", table.miscue_offset, "radii", "The tip slips off further out than this.");
    add("cloth", "sliding", table.sliding_friction, "", "Friction on a sliding ball.");
    add("cloth", "rolling", table.rolling_friction, "", "Friction on a rolling ball.");
    add("cloth", "spin", table.spin_deceleration, "rad/s²", "How fast side spin wears off.");
    add("cushions", "restitution", table.cushion_restitution, "", "The share of speed returned at the nose.");
    add("cushions", "friction", table.cushion_friction, "", "How much the cushion grips a spinning ball.");
    add("cushions", "height", table.cushion_height, "", "Of the nose, in ball diameters.");
    for (const auto& [section, pocket] :
         {std::pair{kShotsSections[4], &table.corner}, {kShotsSections[5], &table.side}}) {
        add(section, "mouth", pocket->mouth, "m", "The width of the opening.");
        add(section, "jaw_radius", pocket->jaw_radius, "m", "Rounds each end of the mouth.");
        add(section, "taper", pocket->taper, "°", "How much each facing closes in behind the mouth.");
        add(section, "shelf", pocket->shelf, "m",
            "A ball drops when its centre is this far behind the mouth.");
    }
}

void read_profile(Fields& fields, ShotsFile& shots, std::set<std::string>& ids) {
    ShotProfile& profile = shots.profiles.emplace_back();
    if (fields.read_id(profile.id) && !ids.insert(profile.id).second)
        fields.error("source.duplicate-id", fmt::format("the id \"{}\" is used twice", profile.id), "id");
    for (const ShotTrait& trait : kShotTraits) fields.read(trait.key, profile.traits.*trait.member, {0, 1});
    if (shots.profiles.size() == kMaxShotProfiles + 1)
        fields.error("shots.too-many-profiles",
                     fmt::format("there are more than {} profiles", kMaxShotProfiles));
}

}  // namespace

double ShotsNumber::get() const {
    return std::visit([](auto* number) { return static_cast<double>(*number); }, value);
}

void ShotsNumber::set(double number) const {
    std::visit([&]<class T>(T* out) { *out = static_cast<T>(number); }, value);
}

std::vector<ShotsNumber> numbers_of(ShotsFile& file) {
    namespace format = baked::shots;
    std::vector<ShotsNumber> numbers;
    add_table(file.table, numbers);
    ShotStrokes& strokes = file.strokes;
    ShotTraining& training = file.training;
    ShotQuality& quality = file.quality;
    std::string_view section = "strokes";
    const auto add = [&](std::string_view key, auto& value, json::Range range, std::string_view unit,
                         std::string_view help) {
        numbers.push_back({section, key, &value, range, unit, help});
    };
    add("min_speed", strokes.min_speed, {0.01, shots::kMaxSpeed}, "m/s", "The softest stroke to learn.");
    add("max_speed", strokes.max_speed, {0.01, shots::kMaxSpeed}, "m/s", "The hardest stroke to learn.");
    add("max_offset", strokes.max_offset, {0, 10}, "radii", "How far off centre the tip may strike.");
    add("max_cut", strokes.max_cut, {10, 85}, "°", "The thinnest cut to learn.");
    section = "training";
    add("shots", training.shots, {500, 20e6}, "shots", "How many pots to simulate and learn from.");
    add("epochs", training.epochs, {1, 1000}, "epochs", "The most passes over them.");
    add("width", training.width, {format::kWidthStep, format::kMaxWidth}, "units",
        "Units in each hidden layer: a multiple of 16.");
    add("layers", training.layers, {1, format::kMaxHiddenLayers}, "layers", "Hidden layers.");
    add("learning_rate", training.learning_rate, {1e-9, 1e9}, "", "The largest step of a weight.");
    add("seed", training.seed, {0, UINT32_MAX}, "#", "For the shots and the first weights.");
    section = "quality";
    add("pot_rate", quality.pot_rate, {0, 1}, "", "The bake fails if the first proposal pots less often.");
    add("finish_error", quality.finish_error, {0, 20}, "m", "Or if its median finish error is larger.");
    add("max_bytes", quality.max_bytes, {1024, 1e7}, "bytes", "Or if the asset is larger.");
    return numbers;
}

void read_shots_settings(Fields& top, ShotsFile& shots) {
    const auto read_section = [&](Fields& fields, std::string_view section) {
        for (const ShotsNumber& number : numbers_of(shots)) {
            if (number.section == section)
                std::visit([&](auto* value) { fields.read(number.key, *value, number.range); }, number.value);
        }
        if (section == "table") fields.read("pockets", shots.table.pockets);
        if (section == "training") fields.read("recorded", shots.training.recorded);
    };
    for (const std::string_view section : kShotsSections)
        top.object(section, [&](Fields& fields) { read_section(fields, section); });
}

std::optional<ShotsFile> read_shots_file(std::string_view text, const std::filesystem::path& file,
                                         Diagnostics& diagnostics) {
    ShotsFile shots;
    const bool read = read_document(text, file, kShotsVersion, shots.preamble, diagnostics, [&](Fields& top) {
        read_shots_settings(top, shots);
        std::set<std::string> ids;
        top.each("profiles", [&](Fields& fields) { read_profile(fields, shots, ids); });
    });
    return read ? std::optional(std::move(shots)) : std::nullopt;
}

Place place_in_shots_file(std::string_view text, std::string_view name) {
    Diagnostics ignored;
    const std::optional<json::Value> top = json::parse(text, {}, ignored);
    const std::size_t dot = name.find('.');
    const json::Value* section = top ? top->find(name.substr(0, dot)) : nullptr;
    if (section == nullptr) return {};
    const json::Value* value = section->find(name.substr(dot + 1));
    return (value != nullptr ? value : section)->place;
}

bool check_shots_file(const ShotsFile& shots, std::string_view text, const std::filesystem::path& file,
                      Diagnostics& diagnostics) {
    const std::size_t errors_before = diagnostics.error_count();
    const auto fail = [&](std::string code, std::string_view name, std::string message) {
        diagnostics.add({.code = std::move(code),
                         .message = std::move(message),
                         .file = file,
                         .place = place_in_shots_file(text, name),
                         .element = std::string(name.substr(0, name.find('.')))});
    };
    const shots::TableSpec& table = shots.table;
    const shots::Fault fault = shots::Table::check(table);
    if (fault == shots::Fault::narrow_corner_pocket || fault == shots::Fault::narrow_side_pocket) {
        const bool side = fault == shots::Fault::narrow_side_pocket;
        const double mouth = (side ? table.side : table.corner).mouth;
        fail("shots.narrow-pocket", side ? "side_pockets.mouth" : "corner_pockets.mouth",
             fmt::format("{}: the mouth is {:.4g} mm{}, and a ball is {:.4g} mm", describe(fault),
                         mouth * 1000, mouth > 2 * table.ball_radius ? " and tapers behind that" : "",
                         table.ball_radius * 2000));
    } else if (fault != shots::Fault::none) {
        fail("shots.bad-table", "table", describe(fault));
    }
    if (shots.strokes.max_offset > table.miscue_offset) {
        fail("shots.miscue", "strokes.max_offset",
             fmt::format("a tip offset of {} radii would miscue; \"balls.miscue_offset\" is {}",
                         shots.strokes.max_offset, table.miscue_offset));
    }
    if (shots.strokes.max_speed < 1.1 * shots.strokes.min_speed)
        fail("shots.bad-speeds", "strokes.max_speed",
             "\"max_speed\" must be at least 1.1 times \"min_speed\"");
    if (shots.training.width % baked::shots::kWidthStep != 0)
        fail("shots.bad-width", "training.width", "\"width\" must be a multiple of 16");
    return diagnostics.error_count() == errors_before;
}

std::string write_shots_file(const ShotsFile& shots) {
    ShotsFile copy = shots;
    json::Value top = start_document(shots.preamble, kShotsVersion);
    for (const std::string_view section : kShotsSections) {
        json::Value members;
        for (const ShotsNumber& number : numbers_of(copy)) {
            if (number.section == section) members.set(number.key, number.get());
        }
        if (section == "table" && !shots.table.pockets) members.set("pockets", false);
        if (section == "training" && !shots.training.recorded.empty())
            members.set("recorded", shots.training.recorded);
        top.set(section, std::move(members));
    }
    json::Array profiles;
    for (const ShotProfile& profile : shots.profiles) {
        json::Value& out = profiles.emplace_back(json::Object{{"id", profile.id}});
        for (const ShotTrait& trait : kShotTraits) out.set(trait.key, profile.traits.*trait.member);
    }
    top.set("profiles", std::move(profiles));
    return json::write(top);
}

}  // namespace ovenbird::source
