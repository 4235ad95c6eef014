#include "editor/quest/exchange.h"

#include "bakers/quest/translation.h"
#include "editor/shell/text.h"
#include "formats/exchange/pnml.h"

namespace ovenbird::editor::quests {
namespace {

namespace fs = std::filesystem;

/// The campaign's files, with the document as it is now.
std::optional<quest::Sources> load(const QuestDocument& document, FileProvider& files,
                                   Diagnostics& diagnostics) {
    const std::shared_ptr<const Build>& build = document.build();
    const quest::SourceFile own{build_path(document.path()), document.file()};
    const bool is_included = build && build->own > 0 && !build->sources.empty();
    return quest::load_sources(is_included ? build->sources[0].path : own.path, files, diagnostics,
                               {&own, 1});
}

std::optional<quest::Campaign> compile(const QuestDocument& document, Diagnostics& diagnostics) {
    const std::shared_ptr<FileProvider> files = document.snapshot_files();
    const std::optional<quest::Sources> sources = load(document, *files, diagnostics);
    if (!sources) return std::nullopt;
    Progress progress;
    const bool has_maps = !document.busy() && document.build() && document.build()->campaign;
    const std::optional<quest::LevelMaps> maps =
        has_maps ? document.build()->campaign->maps
                 : quest::read_level_maps(*sources, *files, progress, diagnostics);
    // The problems list has the warnings already.
    Diagnostics problems;
    std::optional<quest::Campaign> campaign = maps ? quest::compile(*sources, *maps, problems) : std::nullopt;
    if (!campaign) diagnostics.append(problems);
    return campaign;
}

}  // namespace

bool import_pnml(QuestDocument& document, const fs::path& file, Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = read_file(file, diagnostics);
    const std::optional<pnml::Document> net = bytes ? pnml::read(*bytes, file, diagnostics) : std::nullopt;
    if (!net) return false;
    document.insert("Import PNML", quest::source_of_net(net->net, net->goal));
    return true;
}

bool import_translations(QuestDocument& document, const fs::path& file,
                         const std::function<bool(const QStringList&)>& may_write, Diagnostics& diagnostics) {
    // From the disk, so that another tab's unsaved edits are not saved along with the translations.
    FileProvider disk;
    const std::optional<Bytes> table = read_file(file, diagnostics);
    std::optional<quest::Sources> sources = table ? load(document, disk, diagnostics) : std::nullopt;
    const auto imported =
        sources ? quest::import_text(*sources, as_text(*table), file, diagnostics) : std::nullopt;
    if (!imported) return false;

    const quest::SourceFile* own = nullptr;
    std::vector<const quest::SourceFile*> others;
    QStringList names;
    for (const std::size_t index : imported->changed) {
        const quest::SourceFile& changed = (*sources)[index];
        if (full_path(changed.path) == build_path(document.path())) {
            own = &changed;
        } else {
            others.push_back(&changed);
            names << path_to_qt(changed.path.filename());
        }
    }
    if (!others.empty() && !may_write(names)) return true;
    for (const quest::SourceFile* other : others) {
        if (!write_file(other->path, source::write_quest_file(other->content), diagnostics)) return false;
    }
    if (own != nullptr)
        document.edit("Import Translations", [&](QuestFile& edited) { edited = own->content; });
    Q_EMIT document.message(QString("Translations added or changed: %1.").arg(imported->translations));
    return true;
}

bool export_pnml(const QuestDocument& document, const fs::path& file, Diagnostics& diagnostics) {
    const std::optional<quest::Campaign> campaign = compile(document, diagnostics);
    return campaign &&
           write_file(file, pnml::write(quest::positioned_net(*campaign), campaign->goal, diagnostics),
                      diagnostics);
}

bool export_svg(const QuestDocument& document, const fs::path& file, quest::View view,
                Diagnostics& diagnostics) {
    const std::optional<quest::Campaign> campaign = compile(document, diagnostics);
    return campaign && write_file(file, quest::to_svg(*campaign, view), diagnostics);
}

bool export_translations(const QuestDocument& document, const fs::path& file,
                         std::span<const std::string> more_languages, Diagnostics& diagnostics) {
    const std::optional<quest::Campaign> campaign = compile(document, diagnostics);
    return campaign && write_file(file, quest::export_text(*campaign, more_languages), diagnostics);
}

}  // namespace ovenbird::editor::quests
