#include <algorithm>
#include <cstdio>
#include <numbers>
#include <numeric>

#include "samples/game/view.h"

namespace orchard {
namespace {

constexpr float kSide = 964;    // The left of the column of panels.
constexpr float kBottom = 568;  // The top of the row.
constexpr float kPad = 14;
constexpr Colour kGood = 0x7BCB6AFF;

template <class... Values>
std::string printed(const char* format, Values... values) {
    std::array<char, 96> text{};
    std::snprintf(text.data(), text.size(), format, values...);
    return text.data();
}

/// Gives the room inside.
SDL_FRect panel(Canvas& canvas, SDL_FRect at, std::string_view title, std::string_view asset,
                std::string_view caption) {
    canvas.box(at.x, at.y, at.w, at.h, kPanel, 8);
    canvas.text({at.x + kPad, at.y + 10}, title, kInk, Font::heading);
    canvas.text({at.x + at.w - kPad, at.y + 14}, asset, 0x6FB8A0FF, Font::small, Align::right);
    canvas.text({at.x + kPad, at.y + 33}, caption, kFaint, Font::small);
    return {at.x + kPad, at.y + 57, at.w - 2 * kPad, at.h - 57 - kPad};
}

void draw_quest(Canvas& canvas, const Game& game) {
    const quest::Asset& story = game.assets.story;
    SDL_FRect room = panel(canvas, {kSide, 50, 304, 196}, "Quest", "orchard.obquest",
                           "Proved offline: it can always be finished.");
    for (std::uint32_t index = 0; index < story.element_count(); ++index) {
        const quest::ElementIndex step{index};
        if (story.element(step).kind != quest::ElementKind::step) continue;
        const bool done = game.story.count(step) > 0;
        const bool next = game.objective() == step;
        canvas.ring({room.x + 6, room.y + 8}, 5, done ? 3 : 1.3F, done ? kGood : next ? kGold : kFaint);
        if (done) canvas.disc({room.x + 6, room.y + 8}, 5, kGood);
        canvas.text({room.x + 20, room.y}, story.title(step), next ? kGold : done ? kInk : kFaint);
        if (next) canvas.text({room.x + 20, (room.y += 18)}, story.journal(step), kFaint, Font::small);
        room.y += 22;
    }
}

void draw_duties(Canvas& canvas, const Game& game) {
    SDL_FRect room = panel(canvas, {kSide, 256, 304, 132}, "Guards", "guards.obbehaviour",
                           "A state machine gives orders to the crowd.");
    for (const Guard& guard : game.guards.all()) {
        canvas.disc({room.x + 6, room.y + 8}, 6, kTeamColours[guard.route % 4]);
        canvas.text({room.x + 20, room.y}, game.yard.level.route(guard.route).id, kFaint);
        canvas.text({room.x + room.w, room.y}, describe(guard.duty), kInk, Font::body, Align::right);
        room.y += 22;
    }
}

void draw_lessons(Canvas& canvas, const Game& game) {
    const rules::Asset& tactics = game.assets.tactics;
    SDL_FRect room = panel(canvas, {kSide, 398, 304, 242}, "What they learn", "guards.obrules",
                           "Rules that work against you gain weight.");
    const std::span<const std::uint32_t> weights = game.guards.learner().weights();
    const auto scale = 125 / static_cast<float>(std::max(200U, std::ranges::max(weights)));
    for (std::uint32_t index = 0; index < tactics.rulebase(rules::RulebaseIndex{0}).rule_count; ++index) {
        const rules::RuleInfo rule = tactics.rule(rules::RuleIndex{index});
        const Colour colour = weights[index] > rule.weight   ? kGood
                              : weights[index] < rule.weight ? 0xD9775FFF
                                                             : kFaint;
        canvas.text({room.x, room.y}, rule.id, kInk);
        canvas.box(room.x + 118, room.y + 4, scale * static_cast<float>(weights[index]), 10, colour);
        canvas.box(room.x + 118 + scale * static_cast<float>(rule.weight), room.y + 1, 1, 16, kInk);
        canvas.text({room.x + room.w, room.y + 2}, std::to_string(weights[index]), kFaint, Font::small,
                    Align::right);
        room.y += 22;
    }
    canvas.text({room.x, room.y + 4}, printed("Fights so far: %d", game.guards.fights()), kFaint,
                Font::small);
}

void draw_sound(Canvas& canvas, const Game& game) {
    const SDL_FRect room = panel(canvas, {kSide, 650, 304, 138}, "The gull", "harbour.obsound",
                                 "A baked path, mixed for headphones.");
    const Pixel head{room.x + room.w / 2, room.y + room.h / 2};
    const Vec3 to_gull = game.soundscape.gull() - game.yard.position(game.yard.player);
    const Vec3 bearing = direction_of({to_gull.x, 0, to_gull.z});
    canvas.ring(head, 30, 1, 0xFFFFFF30);
    canvas.disc(head, 13, 0xF1CFA8FF);
    canvas.disc({head.x, head.y - 13}, 3.5F, 0xF1CFA8FF);
    canvas.disc({head.x + 30 * bearing.x, head.y + 30 * bearing.z}, 4.5F, kInk);
    const std::span<const float> stereo = game.soundscape.stereo();
    for (const std::size_t ear : {0, 1}) {
        float peak = 1e-4F;
        for (std::size_t index = ear; index < stereo.size(); index += 2)
            peak = std::max(peak, std::abs(stereo[index]));
        const float level = std::min(90.0F, 90 * (1 + std::log10(peak) / 4));
        canvas.box(ear == 0 ? head.x - 135 : head.x + 45, head.y - 4, 90, 8, 0xFFFFFF18);
        canvas.box(ear == 0 ? head.x - 45 - level : head.x + 45, head.y - 4, level, 8, kGood);
        canvas.text({head.x + (ear == 0 ? -90.0F : 90.0F), head.y + 8}, ear == 0 ? "left ear" : "right ear",
                    kFaint, Font::small, Align::centre);
    }
}

void draw_circuit(Canvas& canvas, const Game& game) {
    const SDL_FRect room = panel(canvas, {12, kBottom, 465, 220}, "The circuit", "hilltop.obrace",
                                 "Physical cars, with a line and a driver evolved offline.");
    const race::CarClass car_class = game.assets.track.car_class();
    constexpr int kPieces = 160;
    const auto along = [](const race::Line& line, int piece) {
        return line.sample(line.length() * static_cast<double>(piece) / kPieces);
    };
    Box bounds{{1e9F, 0, 1e9F}, {-1e9F, 0, -1e9F}};
    float fastest = 0;
    for (int piece = 0; piece < kPieces; ++piece) {
        const Vec3 at = along(car_class.road(), piece).position;
        bounds = {{std::min(bounds.min.x, at.x), 0, std::min(bounds.min.z, at.z)},
                  {std::max(bounds.max.x, at.x), 0, std::max(bounds.max.z, at.z)}};
        fastest = std::max(fastest, along(car_class.line(), piece).speed);
    }
    const Vec3 size = bounds.max - bounds.min;
    const float scale = std::min((room.w - 160) / size.x, (room.h - 10) / size.z);
    const auto pixel_of = [&](Vec3 at) {
        return Pixel{room.x + 5 + (at.x - bounds.min.x) * scale,
                     room.y + room.h / 2 + (at.z - bounds.min.z - size.z / 2) * scale};
    };
    for (int piece = 0; piece < kPieces; ++piece) {
        const race::Sample at = along(car_class.road(), piece);
        canvas.line(pixel_of(at.position), pixel_of(along(car_class.road(), piece + 2).position),
                    (at.room_left + at.room_right) * scale, 0x4A5350FF);
    }
    for (int piece = 0; piece < kPieces; ++piece) {
        const race::Sample at = along(car_class.line(), piece);
        const auto green = static_cast<Colour>(230 * std::min(1.0F, at.speed / fastest));
        canvas.line(pixel_of(at.position), pixel_of(along(car_class.line(), piece + 1).position), 1.3F,
                    (255 - green / 2) << 24 | green << 16 | 0x50FF);
    }
    const std::vector<Circuit::Entrant>& entrants = game.circuit.entrants();
    std::vector<std::size_t> order(entrants.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](std::size_t index) { return -entrants[index].driver.tracker().travelled(); });
    Pixel row{room.x + room.w - 135, room.y};
    for (const std::size_t index : order) {
        const Circuit::Entrant& entrant = entrants[index];
        const Pixel at = pixel_of(entrant.car.state.position);
        const Pixel nose{4.5F * std::cos(entrant.car.state.heading),
                         -4.5F * std::sin(entrant.car.state.heading)};
        canvas.line({at.x - nose.x, at.y - nose.y}, {at.x + nose.x, at.y + nose.y}, 4.5F,
                    kTeamColours[index % 4]);
        canvas.box(row.x, row.y + 4, 14, 8, kTeamColours[index % 4], 2);
        canvas.text({row.x + 22, row.y}, printed("skill %.2f", entrant.driver.options().skill), kInk);
        const unsigned lap = entrant.driver.tracker().laps() + 1;
        canvas.text({row.x + 22, row.y + 17},
                    lap > 1 ? printed("lap %u, last %.1f s", lap, entrant.last_lap) : "lap 1", kFaint,
                    Font::small);
        row.y += 38;
    }
}

void draw_pool(Canvas& canvas, const Game& game) {
    constexpr std::array<Colour, 7> kBalls{0xFAF8F0FF, 0xF5C542FF, 0x3A6FE0FF, 0xE0402CFF,
                                           0xA050D0FF, 0xF08A2EFF, 0x202020FF};
    const SDL_FRect room = panel(canvas, {487, kBottom, 465, 220}, "The pool table", "pool.obshots",
                                 "A small network proposes strokes, and physics checks them.");
    const shots::Table& table = game.assets.pool.table();
    const double scale = (room.h - 16) / table.spec().width;
    const auto pixel_of = [&](shots::Point at) {
        return Pixel{room.x + 8 + static_cast<float>(at.y * scale),
                     room.y + 8 + static_cast<float>(at.x * scale)};
    };
    const auto length = static_cast<float>(table.spec().length * scale);
    const auto radius = static_cast<float>(table.spec().ball_radius * scale);
    canvas.box(room.x, room.y, length + 16, room.h, 0x6B4226FF, 8);
    canvas.box(room.x + 8, room.y + 8, length, room.h - 16, 0x1F7A5AFF);
    for (std::uint32_t index = 0; index < shots::kPocketCount; ++index) {
        const shots::Pocket pocket = table.pocket(index);
        canvas.disc(pixel_of(pocket.mouth + pocket.axis * pocket.spec.shelf), 1.8F * radius, 0x0C0E0DFF);
    }
    const PoolTable& pool = game.pool;
    const shots::Layout layout = pool.balls();
    const shots::Choice& choice = pool.choice();
    const bool thinking = pool.stage() == PoolTable::Stage::thinking;
    if (pool.stage() == PoolTable::Stage::aiming) {
        const double aim = choice.cue.aim * std::numbers::pi / 180;
        const shots::Point back{-std::cos(aim), -std::sin(aim)};
        canvas.line(pixel_of(layout.balls[0].position + back * 0.05),
                    pixel_of(layout.balls[0].position + back * 0.3), 2.5F, 0xE8CFA0FF);
        if (!choice.is_safety()) {
            canvas.line(pixel_of(layout.balls[0].position), pixel_of(layout.balls[choice.ball].position), 1,
                        0xFFFFFF70);
            canvas.line(pixel_of(layout.balls[choice.ball].position),
                        pixel_of(table.pocket(choice.pocket).mouth), 1, 0xFFFFFF70);
            canvas.ring(pixel_of(choice.finish), radius, 1, 0xFFFFFF90);
        }
    }
    for (std::uint32_t ball = 0; ball < layout.count; ++ball) {
        if (layout.balls[ball].on_table())
            canvas.disc(pixel_of(layout.balls[ball].position), radius, kBalls[ball % kBalls.size()]);
    }
    const std::string plan = thinking                      ? "thinking"
                             : choice.ball == shots::kNone ? "to break"
                             : choice.is_safety()          ? "a safety"
                                                           : printed("a %.0f%% pot", 100 * choice.chance);
    Pixel row{room.x + length + 32, room.y};
    for (const auto& [label, value] :
         {std::pair<std::string_view, std::string_view>{"At the table", pool.player().id},
          {"Plan", plan},
          {"Last shot", pool.comment()}}) {
        canvas.text(row, label, kFaint, Font::small);
        canvas.text({row.x, row.y + 15}, value, kInk);
        row.y += 46;
    }
}

}  // namespace

void draw_panels(Canvas& canvas, const Game& game, bool scripted) {
    canvas.text({14, 15}, game.assets.story.title(quest::ElementIndex::campaign), kGold, Font::heading);
    canvas.text({kWidth - 14, 17},
                scripted ? "The script is playing. Click or press an arrow key to take over.      N: navmesh "
                           "     Esc: quit"
                         : "Click: walk there      Arrows or WASD: run      Right click: throw      Space: "
                           "throw at a guard      N: navmesh      Esc: quit",
                kFaint, Font::body, Align::right);
    for (const auto draw : {draw_quest, draw_duties, draw_lessons, draw_sound, draw_circuit, draw_pool})
        draw(canvas, game);
}

}  // namespace orchard
