#include <ovenbird/debug_draw.h>

#include <algorithm>
#include <functional>
#include <numbers>
#include <sstream>

#include "samples/game/view.h"

namespace orchard {
namespace {

constexpr Pixel kCentre{482, 316};
constexpr float kAcross = 22.4F;  // Pixels to a metre.
constexpr float kDown = 20;
constexpr float kUp = 12;
constexpr Colour kShadow = 0x0C200C48;

Pixel pixel_of(Vec3 point) {
    return {kCentre.x + point.x * kAcross, kCentre.y + point.z * kDown - point.y * kUp};
}

struct Prop {
    std::string name;
    Box box{{1e6F, 1e6F, 1e6F}, {-1e6F, -1e6F, -1e6F}};
};

/// The mesh that the level was baked from is also the game's art.
std::vector<Prop> read_props() {
    std::istringstream text(
#include "orchard.obj.inc"
    );
    std::vector<Prop> props;
    for (std::string word; text >> word; std::getline(text, word)) {
        if (word == "o") text >> props.emplace_back().name;
        if (Vec3 at; word == "v" && text >> at.x >> at.y >> at.z) {
            auto& [low, high] = props.back().box;
            low = {std::min(low.x, at.x), std::min(low.y, at.y), std::min(low.z, at.z)};
            high = {std::max(high.x, at.x), std::max(high.y, at.y), std::max(high.z, at.z)};
        }
    }
    return props;
}

void draw_block(Canvas& canvas, const Box& box, Colour top, Colour front, float rounding = 0) {
    const Pixel back = pixel_of({box.min.x, box.max.y, box.min.z});
    const Pixel foot = pixel_of({box.max.x, 0, box.max.z});
    const float depth = (box.max.z - box.min.z) * kDown;
    canvas.box(back.x, back.y, foot.x - back.x, foot.y - back.y, front, rounding);
    canvas.box(back.x, back.y, foot.x - back.x, depth, top, rounding);
}

void draw_tree(Canvas& canvas, const Box& box, bool golden, bool picked) {
    const Pixel foot = pixel_of({(box.min.x + box.max.x) / 2, 0, box.max.z});
    canvas.disc({foot.x + 8, foot.y - 2}, 27, kShadow, 0.5F);
    canvas.box(foot.x - 4, foot.y - 28, 8, 28, 0x6B4A2FFF, 2);
    const Pixel crown{foot.x, foot.y - 42};
    for (const Pixel lump : {Pixel{-13, 5}, {13, 5}, {0, -6}})
        canvas.disc({crown.x + lump.x, crown.y + lump.y}, 18, 0x2F6B35FF);
    for (const Pixel lump : {Pixel{-13, 0}, {9, 0}, {-2, -10}})
        canvas.disc({crown.x + lump.x, crown.y + lump.y}, 12, 0x3F8542FF);
    if (!golden) {
        for (const Pixel apple : {Pixel{-16, 6}, {-3, -11}, {6, 8}, {18, 0}})
            canvas.disc({crown.x + apple.x, crown.y + apple.y}, 2.6F, 0xE0503CFF);
    } else if (!picked) {
        canvas.disc(crown, 11, 0xFFE68060);
        canvas.disc(crown, 6, kGold);
    }
}

void draw_prop(Canvas& canvas, const Game& game, const Prop& prop) {
    const Box& box = prop.box;
    if (prop.name.starts_with("Tree")) {
        const bool picked = game.story.count(game.assets.story.find_element("pick_apple")) > 0;
        return draw_tree(canvas, box, prop.name == "Tree_Golden", picked);
    }
    if (prop.name.starts_with("Hedge")) return draw_block(canvas, box, 0x3C7A3EFF, 0x285A2EFF, 7);
    if (prop.name.starts_with("Wall")) return draw_block(canvas, box, 0xB9B2A0FF, 0x837C6EFF);
    const bool shed = prop.name == "Shed";
    draw_block(canvas, box, shed ? 0xA8513FFF : 0xCDA263FF, shed ? 0x7A5A3AFF : 0x94703FFF, 2);
    for (float x = box.min.x + 0.47F; x < box.max.x - 0.2F; x += 0.47F)
        canvas.line(pixel_of({x, box.max.y, box.min.z}), pixel_of({x, 0, box.max.z}), 1, 0x00000026);
    const Pixel door = pixel_of({(box.min.x + box.max.x) / 2, 0, box.max.z});
    if (shed) canvas.box(door.x - 11, door.y - 25, 22, 25, 0x3A2A1CFF);
}

void draw_gate(Canvas& canvas, bool open) {
    for (const float side : {-1.0F, 1.0F}) {
        const Vec3 hinge{15.5F + 1.5F * side, 0, -2.7F};
        const Vec3 leaf = open ? Vec3{-0.35F * side, 0, -1.45F} : Vec3{-1.5F * side, 0, 0};
        for (int bar = 0; bar <= 5; ++bar) {
            const Vec3 foot = hinge + leaf * (static_cast<float>(bar) / 5);
            canvas.line(pixel_of(foot), pixel_of(foot + Vec3{0, 2.2F, 0}), 2, 0x23282CFF);
        }
        for (const Vec3 rail : {Vec3{0, 0.4F, 0}, Vec3{0, 1.7F, 0}})
            canvas.line(pixel_of(hinge + rail), pixel_of(hinge + leaf + rail), 2.5F, 0x23282CFF);
    }
}

void draw_barrow(Canvas& canvas, Vec3 place) {
    const Pixel at = pixel_of(place + Vec3{0.9F, 0, -0.3F});
    canvas.line({at.x, at.y - 8}, {at.x + 24, at.y - 13}, 2.5F, 0x6B4A2FFF);
    canvas.disc({at.x - 9, at.y - 2}, 5, 0x33302CFF);
    for (const float x : {-7.0F, -1.0F, 5.0F, 10.0F}) canvas.disc({at.x + x, at.y - 16}, 3.6F, 0xE0503CFF);
    canvas.box(at.x - 13, at.y - 15, 28, 11, 0x94703FFF, 3);
}

void draw_figure(Canvas& canvas, const crowd::AgentInfo& body, Colour coat, bool low) {
    const Pixel foot = pixel_of(body.location.position);
    const float height = low ? 11 : 19;
    canvas.disc({foot.x + 2, foot.y}, 10, kShadow, 0.5F);
    canvas.box(foot.x - 8, foot.y - height - 1, 16, height + 3, 0x10181480, 7);
    canvas.box(foot.x - 7, foot.y - height, 14, height + 1, coat, 6);
    const Pixel head{foot.x + 2 * body.forward.x, foot.y - height - 3 + body.forward.z};
    canvas.disc(head, 6, 0xF1CFA8FF);
    canvas.disc({head.x, head.y - 3.5F}, 7.5F, coat, 0.5F);
}

void draw_tag(Canvas& canvas, Pixel over, std::string_view words, Colour colour) {
    const float width = canvas.text_width(words, Font::small) + 12;
    const float x = std::clamp(over.x, 24 + width / 2, 2 * kCentre.x - 24 - width / 2);
    canvas.box(x - width / 2, over.y - 18, width, 18, 0x101814C8, 6);
    canvas.text({x, over.y - 16}, words, colour, Font::small, Align::centre);
}

void draw_health(Canvas& canvas, Pixel foot, int health, int most) {
    for (int pip = 0; pip < most; ++pip)
        canvas.disc({foot.x + 3 * static_cast<float>(2 * pip + 1 - most), foot.y + 9}, 2.3F,
                    pip < health ? kInk : 0x10181490);
}

void draw_lawn(Canvas& canvas, const Game& game) {
    for (int stripe = 0; stripe < 21; ++stripe) {
        const Pixel corner = pixel_of({static_cast<float>(2 * stripe - 21), 0, -12});
        canvas.box(corner.x, corner.y, 2 * kAcross, 24 * kDown, stripe % 2 == 0 ? 0x6FA553FF : 0x699F4EFF);
    }
    const Yard& yard = game.yard;
    for (const Guard& guard : game.guards.all()) {
        const nav::RouteInfo route = yard.level.route(guard.route);
        for (std::size_t stop = route.loop ? 0 : 1; stop < route.stops.size(); ++stop) {
            const Pixel to = pixel_of(yard.level.node(route.stops[stop].node).position);
            const Pixel from = pixel_of(
                yard.level.node(route.stops[(stop + route.stops.size() - 1) % route.stops.size()].node)
                    .position);
            canvas.line(from, to, 14, 0xA3A868FF);
            for (const Pixel end : {from, to}) canvas.disc(end, 7, 0xA3A868FF);
        }
    }
    for (const Guard& guard : game.guards.all()) {
        const crowd::AgentInfo body = yard.crowd.agent(guard.body);
        if (guard.duty == Duty::run_for_cover || guard.duty == Duty::crouch)
            canvas.ring(pixel_of(yard.level.node(guard.cover).position), 12, 2,
                        kTeamColours[guard.route % 4]);
        if (guard.duty != Duty::patrol) continue;
        std::vector<Pixel> cone{pixel_of(body.location.position)};
        for (int ray = -30; ray <= 30; ++ray) {
            const float angle =
                std::atan2(body.forward.z, body.forward.x) +
                static_cast<float>(ray) / 60 * kGuardSight.angle * std::numbers::pi_v<float> / 180;
            const Vec3 end =
                body.location.position + Vec3{std::cos(angle), 0, std::sin(angle)} * kGuardSight.range;
            cone.push_back(pixel_of(yard.mesh.raycast(body.location, end, &yard.gates).end.position));
        }
        canvas.polygon(cone, 0xFFF6C040);
    }
    std::array<nav::PathPoint, 12> path{};
    const std::uint32_t corners = std::min<std::uint32_t>(yard.crowd.path(yard.player, path), path.size());
    for (std::uint32_t corner = 1; corner < corners; ++corner)
        canvas.line(pixel_of(path[corner - 1].position), pixel_of(path[corner].position), 2, 0xFFFFFF70);
}

void draw_gull(Canvas& canvas, const Game& game) {
    const Vec3 gull = game.soundscape.gull();
    const Pixel at = pixel_of(gull);
    const float flap = 5 * std::sin(static_cast<float>(game.seconds) * 9);
    canvas.disc(pixel_of({gull.x, 0, gull.z}), 7, kShadow, 0.4F);
    for (const float side : {-1.0F, 1.0F}) {
        canvas.line(at, {at.x + 8 * side, at.y - 4 - flap / 2}, 4, 0xFFFFFFFF);
        canvas.line({at.x + 7 * side, at.y - 4 - flap / 2}, {at.x + 17 * side, at.y - flap}, 2.5F,
                    0xE4E9EEFF);
    }
    canvas.disc(at, 3.5F, 0xFFFFFFFF);
}

void draw_shape(void* user, const Shape& shape) {
    Canvas& canvas = *static_cast<Canvas*>(user);
    const std::array corners{pixel_of(shape.points[0]), pixel_of(shape.points[1]), pixel_of(shape.points[2])};
    if (shape.kind == Shape::Kind::line) canvas.line(corners[0], corners[1], 1, shape.colour);
    if (shape.kind == Shape::Kind::triangle) canvas.polygon(corners, shape.colour);
}

}  // namespace

Vec3 ground_under(Pixel pixel) {
    return {(pixel.x - kCentre.x) / kAcross, 0, (pixel.y - kCentre.y) / kDown};
}

std::string_view describe(Duty duty) {
    constexpr std::array<std::string_view, 6> kWords{"patrolling", "fighting",  "running for cover",
                                                     "in cover",   "searching", "seeing stars"};
    return kWords[static_cast<std::size_t>(duty)];
}

void draw_orchard(Canvas& canvas, const Game& game, bool with_navmesh) {
    static const std::vector<Prop> props = read_props();
    const Yard& yard = game.yard;
    draw_lawn(canvas, game);
    if (with_navmesh) nav::draw(yard.mesh, {draw_shape, &canvas}, &yard.gates);
    const std::optional<quest::ElementIndex> step = game.objective();
    if (step)
        canvas.ring(pixel_of(game.place_of(*step)), 17 + 3 * std::sin(static_cast<float>(game.seconds) * 5),
                    3, kGold);

    // What stands is drawn from the back to the front.
    std::multimap<float, std::function<void()>> standing;
    for (const Prop& prop : props) {
        if (prop.name == "Ground") continue;
        standing.emplace(prop.box.max.z, [&] { draw_prop(canvas, game, prop); });
        const Pixel corner = pixel_of(prop.box.min);
        const Vec3 size = prop.box.max - prop.box.min;
        if (prop.box.max.x < 21 && !prop.name.starts_with("Tree"))
            canvas.box(corner.x + 3, corner.y, size.x * kAcross + 5, size.z * kDown + 4, kShadow, 3);
    }
    standing.emplace(-2.7F, [&] { draw_gate(canvas, yard.gates.gate_open(0)); });
    standing.emplace(yard.place("barrow").z - 0.3F, [&] { draw_barrow(canvas, yard.place("barrow")); });
    standing.emplace(yard.position(yard.player).z,
                     [&] { draw_figure(canvas, yard.crowd.agent(yard.player), 0x2F7BE0FF, false); });
    for (const Guard& guard : game.guards.all()) {
        standing.emplace(yard.position(guard.body).z, [&] {
            draw_figure(canvas, yard.crowd.agent(guard.body), kTeamColours[guard.route % 4],
                        guard.duty == Duty::crouch || guard.duty == Duty::recover);
        });
    }
    for (const auto& [depth, draw] : standing) draw();

    for (const Apple& apple : yard.apples) {
        const Vec3 at = apple.position + Vec3{0, 1.2F, 0};
        canvas.line(pixel_of(at - apple.velocity * 0.06F), pixel_of(at), 3, 0xFFFFFF60);
        canvas.disc(pixel_of(at), 4.5F, apple.thrower == yard.player ? 0xE0402CFF : 0xD4E04CFF);
    }
    draw_gull(canvas, game);
    if (step)
        draw_tag(canvas, pixel_of(game.place_of(*step) + Vec3{0, 0, 2.1F}), game.assets.story.title(*step),
                 kGold);
    for (const Guard& guard : game.guards.all()) {
        const Pixel foot = pixel_of(yard.position(guard.body));
        if (guard.duty == Duty::patrol) continue;
        const bool by_rule = guard.duty == Duty::fight && guard.rule != rules::RuleIndex::none;
        draw_tag(canvas, {foot.x, foot.y - 34},
                 by_rule ? game.assets.tactics.rule(guard.rule).id : describe(guard.duty), kInk);
        draw_health(canvas, foot, guard.health, kGuardHealth);
    }
    const Pixel foot = pixel_of(yard.position(yard.player));
    draw_health(canvas, foot, yard.player_health, kPlayerHealth);
    if (!game.armed()) draw_tag(canvas, {foot.x, foot.y - 34}, "you", kInk);
    if (game.seconds - game.news_at < 7 || game.finished()) {
        const float width = canvas.text_width(game.news, Font::heading) + 40;
        canvas.box(kCentre.x - width / 2, 62, width, 46, 0x101814DC, 10);
        canvas.text({kCentre.x, 75}, game.news, kGold, Font::heading, Align::centre);
    }
}

}  // namespace orchard
