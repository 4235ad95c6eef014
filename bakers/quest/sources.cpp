#include "bakers/quest/sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "formats/common/text.h"
#include "formats/exchange/pnml.h"
#include "formats/source/document.h"

namespace ovenbird::quest {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMaxIncludeDepth = 100;

/// The same for every spelling of a file's path.
fs::path identity_of(const fs::path& path) {
    std::error_code error;
    const fs::path absolute = fs::absolute(path, error).lexically_normal();
    const fs::path real = fs::weakly_canonical(absolute, error);
    return error ? absolute : real;
}

class Loader {
public:
    Loader(FileProvider& files, Diagnostics& diagnostics, std::span<const SourceFile> unsaved)
        : files_(files), diagnostics_(diagnostics), unsaved_(unsaved) {}

    std::optional<Sources> run(const fs::path& input) {
        const std::size_t errors_before = diagnostics_.error_count();
        visit(input);
        if (diagnostics_.error_count() > errors_before) return std::nullopt;
        return std::move(sources_);
    }

private:
    struct Open {
        fs::path identity;
        fs::path path;
    };

    void visit(const fs::path& path) {
        const fs::path identity = identity_of(path);
        if (auto again = std::ranges::find(open_, identity, &Open::identity); again != open_.end()) {
            std::string circle;
            for (; again != open_.end(); ++again) circle += to_utf8(again->path.filename()) + " > ";
            diagnostics_.error("quest.include-cycle",
                               "the includes go in a circle: " + circle + to_utf8(path.filename()),
                               open_.back().path);
            return;
        }
        if (!seen_.insert(identity).second || seen_.size() > kMaxSourceFiles + 1) return;
        if (seen_.size() > kMaxSourceFiles || open_.size() == kMaxIncludeDepth) {
            diagnostics_.error("quest.too-large",
                               fmt::format("a campaign has at most {} files, included at most {} deep",
                                           kMaxSourceFiles, kMaxIncludeDepth),
                               open_.back().path);
            return;
        }
        std::optional<source::QuestFile> content = read(path, identity);
        if (!content) return;
        const std::vector<std::string> includes = content->includes;
        sources_.push_back({path, std::move(*content)});
        open_.push_back({identity, path});
        for (const std::string& include : includes) visit(source::resolve_path(path, include));
        open_.pop_back();
    }

    std::optional<source::QuestFile> read(const fs::path& path, const fs::path& identity) {
        for (const SourceFile& document : unsaved_) {
            if (identity_of(document.path) == identity) return document.content;
        }
        const std::optional<Bytes> bytes = files_.read(path, diagnostics_);
        if (!bytes && !open_.empty()) {
            diagnostics_.add({Severity::note, "quest.included-here",
                              fmt::format("\"{}\" is included here", to_utf8(path.filename())),
                              open_.back().path});
        }
        if (!bytes) return std::nullopt;
        if (!has_suffix(path, ".pnml")) return source::read_quest_file(as_text(*bytes), path, diagnostics_);
        const std::optional<pnml::Document> document = pnml::read(*bytes, path, diagnostics_);
        if (!document) return std::nullopt;
        return source_of_net(document->net, document->goal, open_.empty() ? "" : to_utf8(path.stem()) + ".");
    }

    FileProvider& files_;
    Diagnostics& diagnostics_;
    std::span<const SourceFile> unsaved_;
    Sources sources_;
    std::set<fs::path> seen_;
    std::vector<Open> open_;
};

std::optional<source::CanvasPoint> on_canvas(const std::optional<petri::Point>& point) {
    if (!point) return std::nullopt;
    const auto within = [](double value) { return static_cast<float>(std::clamp(value, -1e9, 1e9)); };
    return source::CanvasPoint{within(point->x), within(point->y)};
}

}  // namespace

std::optional<Sources> load_sources(const fs::path& input, FileProvider& files, Diagnostics& diagnostics,
                                    std::span<const SourceFile> unsaved) {
    return Loader(files, diagnostics, unsaved).run(input);
}

source::QuestFile source_of_net(const petri::Net& net, const petri::Goal& goal, std::string_view id_prefix) {
    using Kind = source::NetArc::Kind;
    source::QuestFile file{.title = net.name};
    std::unordered_set<std::string_view> taken;
    for (const petri::Place& place : net.places) {
        file.places.push_back({place.id, place.name, place.initial, on_canvas(place.position)});
        taken.insert(place.id);
    }
    for (const petri::Transition& transition : net.transitions) {
        file.transitions.push_back({transition.id, transition.name, on_canvas(transition.position)});
        taken.insert(transition.id);
    }
    const auto free_id = [&](std::string_view stem, std::size_t number) {
        std::string id = fmt::format("{}{}{}", id_prefix, stem, number);
        while (taken.contains(id)) id += '_';
        return id;
    };
    for (const petri::Arc& arc : net.arcs) {
        source::NetArc added{free_id("arc", file.arcs.size() + 1), net.places[arc.place].id,
                             net.transitions[arc.transition].id, Kind::normal, arc.weight};
        if (arc.kind == petri::ArcKind::output) std::swap(added.from, added.to);
        if (arc.kind == petri::ArcKind::read) added.kind = Kind::read;
        if (arc.kind == petri::ArcKind::inhibitor) added.kind = Kind::inhibitor;
        file.arcs.push_back(std::move(added));
    }
    for (const petri::Condition& ending : goal) {
        source::QuestGoal added{.id = free_id("goal", file.goals.size() + 1)};
        for (const auto& [place, at_least, at_most] : ending) {
            added.when.push_back({source::QuestCondition::Kind::has, net.places[place].id, at_least});
            if (at_most < petri::kMaxTokens) added.when.back().max = at_most;
        }
        file.goals.push_back(std::move(added));
    }
    return file;
}

}  // namespace ovenbird::quest
