#include "bakers/shots/drawing.h"

#include <fmt/core.h>

#include <algorithm>

#include "bakers/shots/sampling.h"
#include "runtime/src/shots/geometry.h"
#include "runtime/src/shots/model.h"

namespace ovenbird::shots {
namespace {

constexpr double kPanelHeight = 520;
constexpr double kGap = 20;
constexpr double kPanelTop = 64;

/// From the straight rail, round the jaw and back along the facing. `toward` is the rail's other end.
Polyline jaw_outline(const Table& table, std::uint32_t index, Point toward, double depth) {
    const Pocket pocket = table.pocket(index);
    const double half = length(pocket.points[0] - toward) < length(pocket.points[1] - toward) ? 1 : -1;
    const Geometry::Jaw& jaw = Geometry::jaw(table, is_side_pocket(index));
    const double from = is_side_pocket(index) ? 180 : 225;
    const double to = 270 - pocket.spec.taper;
    Polyline outline;
    for (int step = 0; step <= 8; ++step)
        outline.push_back(jaw.centre + direction(from + (to - from) * step / 8) * pocket.spec.jaw_radius);
    const double sinking = -dot(jaw.facing, direction(from));
    const double sunk = -dot(outline.back() - outline.front(), direction(from));
    outline.push_back(outline.back() + jaw.facing * (greater(depth - sunk, 0) / sinking));
    for (Point& point : outline) point = pocket.mouth + turned(pocket.axis, {point.x, point.y * half});
    return outline;
}

std::uint32_t heat_colour(double goodness) {
    constexpr std::array<std::uint32_t, 3> kStops{0xE0664A, 0xF6EFD0, 0x5B9BD0};
    const double along = within(goodness, 0, 0.999) * 2;
    const auto first = static_cast<std::size_t>(along);
    std::uint32_t colour = 0;
    for (const int shift : {16, 8, 0}) {
        const double mixed = std::lerp(kStops[first] >> shift & 255, kStops[first + 1] >> shift & 255,
                                       along - std::floor(along));
        colour |= static_cast<std::uint32_t>(mixed) << shift;
    }
    return colour;
}

/// One upright table in the picture.
class Panel {
public:
    Panel(std::string& out, const Table& table, int column, std::string_view title)
        : out_(out), spec_(table.spec()), shape_(shape_of(table)) {
        scale_ = kPanelHeight / (spec_.length + 2 * shape_.margin);
        left_ = kGap + column * (width() + kGap);
        out_ += fmt::format("<text x='{:.1f}' y='{}'>{}</text>\n", left_, kPanelTop - 8, title);
        const auto frame = [&](double margin, std::string_view colour) {
            box({-margin, -margin}, {spec_.width + margin, spec_.length + margin}, colour);
        };
        frame(shape_.margin, "#5a3a26");
        frame(shape_.cushion_depth, "#23805a");
        for (const Polyline& cushion : shape_.cushions) line(cushion, "fill='#196345'");
        for (const auto& [centre, radius] : shape_.holes) disc(centre, radius, "fill='#111'");
    }

    double width() const { return (spec_.width + 2 * shape_.margin) * scale_; }
    double right() const { return left_ + width(); }

    void box(Point low, Point high, std::string_view colour) {
        const Point corner = place({low.x, high.y});
        out_ += fmt::format("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' fill='{}'/>\n",
                            corner.x, corner.y, (high.x - low.x) * scale_, (high.y - low.y) * scale_, colour);
    }

    void disc(Point centre, double radius, std::string_view style) {
        out_ += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{:.1f}' {}/>\n", place(centre).x,
                            place(centre).y, radius * scale_, style);
    }

    void line(const Polyline& points, std::string_view style) {
        out_ += "<polyline points='";
        for (const Point point : points)
            out_ += fmt::format("{:.1f},{:.1f} ", place(point).x, place(point).y);
        out_ += fmt::format("' {}/>\n", style);
    }

    void map(std::span<const MapTile> tiles) {
        for (const MapTile& tile : tiles) {
            box(tile.low, tile.high, fmt::format("#{:06x}", tile.colour));
            const Point middle = place((tile.low + tile.high) * 0.5);
            out_ += fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='middle' font-size='11'>{}</text>\n",
                                middle.x, middle.y + 4, tile.label);
        }
    }

private:
    Point place(Point point) const {
        return {left_ + (point.x + shape_.margin) * scale_,
                kPanelTop + (spec_.length + shape_.margin - point.y) * scale_};
    }

    std::string& out_;
    TableSpec spec_;
    TableShape shape_;
    double scale_;
    double left_;
};

void draw_shots(Panel& panel, const Contents& contents, const Asset& asset) {
    const double radius = contents.table.ball_radius;
    Progress quiet;
    std::size_t index = 0;
    for (const Shot& shot :
         sample_requests(asset.table(), contents.settings.limits, 3, 4, ShotSet::evaluation, quiet)) {
        const char* colour = std::array{"#ffd24a", "#ff8f6b", "#8fd0ff"}[index++];
        const Request request = shot.request();
        const std::vector<Polyline> paths =
            trace(asset.table(), request.layout, asset.aim(request, {.simulations = 0}).cue);
        for (const Polyline& path : paths) {
            panel.line(path, fmt::format("fill='none' stroke='{}' stroke-width='1.4'{}", colour,
                                         &path == paths.data() ? "" : " stroke-dasharray='4 3'"));
        }
        panel.disc(shot.cue_ball, radius, "fill='white'");
        panel.disc(shot.ball, radius, fmt::format("fill='{}'", colour));
        panel.disc(shot.finish, radius, fmt::format("fill='none' stroke='{}' stroke-width='2'", colour));
    }
}

void draw_curves(std::string& out, std::span<const format::Epoch> epochs, double left, double width) {
    constexpr double kHeight = 240;
    double low = kNever;
    double high = -kNever;
    for (const auto [training, validation] : epochs) {
        low = lesser(low, lesser(training, validation));
        high = greater(high, greater(training, validation));
    }
    out += fmt::format(
        "<text x='{0:.1f}' y='{1}'>Loss over {2} epochs: <tspan fill='#3b7dd8'>training</tspan>, "
        "<tspan fill='#d9822b'>validation</tspan></text>\n"
        "<rect x='{0:.1f}' y='{3}' width='{4}' height='{5}' fill='none' stroke='#bbb'/>\n",
        left, kPanelTop - 8, epochs.size(), kPanelTop, width, kHeight);
    if (epochs.size() < 2 || !(high > low)) return;
    for (const auto& [value, y] : {std::pair{high, kPanelTop + 14}, {low, kPanelTop + kHeight - 6}})
        out += fmt::format("<text x='{:.1f}' y='{}' fill='#666'>{:.2f}</text>\n", left + width + 4, y, value);
    for (const bool training : {true, false}) {
        out += fmt::format("<polyline fill='none' stroke-width='2' stroke='{}' points='",
                           training ? "#3b7dd8" : "#d9822b");
        for (std::size_t at = 0; at < epochs.size(); ++at) {
            const double loss = training ? epochs[at].training_loss : epochs[at].validation_loss;
            out +=
                fmt::format("{:.1f},{:.1f} ",
                            left + width * static_cast<double>(at) / static_cast<double>(epochs.size() - 1),
                            kPanelTop + 10 + (kHeight - 20) * (high - loss) / (high - low));
        }
        out += "'/>\n";
    }
}

}  // namespace

TableShape shape_of(const Table& table) {
    const TableSpec& spec = table.spec();
    TableShape shape{1.7 * spec.ball_radius, 4.6 * spec.ball_radius};
    if (!spec.pockets) return shape;
    for (const auto& [from, to] : {std::pair{0U, 1U}, {1U, 2U}, {3U, 4U}, {4U, 5U}, {0U, 3U}, {2U, 5U}}) {
        Polyline& cushion = shape.cushions.emplace_back(
            jaw_outline(table, from, table.pocket(to).mouth, shape.cushion_depth));
        std::ranges::reverse(cushion);
        std::ranges::copy(jaw_outline(table, to, table.pocket(from).mouth, shape.cushion_depth),
                          std::back_inserter(cushion));
    }
    for (std::uint32_t index = 0; index < kPocketCount; ++index) {
        const Pocket pocket = table.pocket(index);
        const double radius = 0.48 * pocket.spec.mouth;
        shape.holes.push_back({pocket.mouth + pocket.axis * (pocket.spec.shelf + 0.8 * radius), radius});
    }
    return shape;
}

std::vector<Polyline> trace(const Table& table, const Layout& layout, const Cue& cue) {
    constexpr double kStep = 0.02;
    Simulation simulation = *Simulation::create(table);
    if (!simulation.strike(layout, cue)) return {};
    std::vector<Polyline> paths(layout.count);
    for (;;) {
        bool curving = false;
        for (std::uint32_t ball = 0; ball < layout.count; ++ball) {
            const BallState state = simulation.ball(ball);
            if (paths[ball].empty() || paths[ball].back() != state.position)
                paths[ball].push_back(state.position);
            curving = curving || state.motion == Motion::sliding;
        }
        if (simulation.at_rest()) return paths;
        simulation.advance(curving ? simulation.time() + kStep : kNever);
    }
}

std::vector<MapTile> map_tiles(const Contents& contents, MapFigure figure) {
    const Point size{contents.table.width / format::kMapColumns, contents.table.length / format::kMapRows};
    std::vector<MapTile> tiles;
    for (std::uint32_t row = 0; row < format::kMapRows; ++row) {
        for (std::uint32_t column = 0; column < format::kMapColumns; ++column) {
            const auto [requests, score] = contents.map[row * format::kMapColumns + column];
            const bool pots = figure == MapFigure::pot_rate;
            if (requests == 0 || (!pots && score.pot_rate == 0)) continue;
            const Point low{size.x * column, size.y * row};
            const baked::shots::Score& overall = contents.report.raw;
            const double goodness = 0.5 + (pots ? 4 * (score.pot_rate - overall.pot_rate)
                                                : std::log2(overall.median_error / score.median_error) / 2);
            tiles.push_back({low, low + size, heat_colour(goodness),
                             pots ? fmt::format("{:.0f}", 100 * score.pot_rate)
                                  : fmt::format("{:.1f}", 100 * score.median_error)});
        }
    }
    return tiles;
}

std::string draw_svg(const Contents& contents, const Asset& asset) {
    constexpr double kCurveWidth = 260;
    const format::Report& report = contents.report;
    std::string body = fmt::format(
        "<text x='{}' y='26' font-weight='bold' font-size='14'>The first proposal pots {:.1f}% and finishes "
        "a median "
        "{:.1f} cm off; refined, {:.1f}% and {:.2f} cm</text>\n",
        kGap, 100 * report.raw.pot_rate, 100 * report.raw.median_error, 100 * report.refined.pot_rate,
        100 * report.refined.median_error);
    Panel shots(body, asset.table(), 0, "First proposals; a ring is the wanted finish");
    draw_shots(shots, contents, asset);
    Panel(body, asset.table(), 1, "Pots (%) by the object ball's place")
        .map(map_tiles(contents, MapFigure::pot_rate));
    Panel errors(body, asset.table(), 2, "Median finish error (cm)");
    errors.map(map_tiles(contents, MapFigure::error));
    draw_curves(body, contents.epochs, errors.right() + kGap, kCurveWidth);
    return fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{0:.0f}' height='{1}' viewBox='0 0 {0:.0f} {1}' "
        "font-family='sans-serif' font-size='12'>\n<rect width='100%' height='100%' "
        "fill='white'/>\n{2}</svg>\n",
        errors.right() + kCurveWidth + 3.5 * kGap, kPanelTop + kPanelHeight + kGap, body);
}

}  // namespace ovenbird::shots
