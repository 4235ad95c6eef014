#include "editor/shots/shots_document.h"

#include <fmt/core.h>

#include "editor/shell/text.h"

namespace ovenbird::editor {
namespace {

using source::ShotProfile;
using source::ShotsFile;

constexpr std::string_view kProfilePrefix = "profile:";
/// About a second and a half of work, which already plays well once refined.
constexpr std::uint32_t kQuickShots = 60'000;
constexpr std::uint32_t kQuickEpochs = 5;

ElementId id_of(const ShotProfile& profile) {
    return std::string(kProfilePrefix) + profile.id;
}

template <class File>
auto* find_profile(File& file, const ElementId& id) {
    const auto found = std::ranges::find(file.profiles, id, id_of);
    return found == file.profiles.end() ? nullptr : &*found;
}

QString label_of(std::string_view key) {
    const QString words = to_qt(key).replace('_', ' ');
    return words.left(1).toUpper() + words.mid(1);
}

bool trains_alike(const ShotsFile& a, const ShotsFile& b) {
    return a.table == b.table && a.strokes == b.strokes && a.training == b.training;
}

bool is_quick(const source::ShotTraining& training) {
    return training.recorded.empty() &&
           std::uint64_t{training.shots} * training.epochs <= kQuickShots * kQuickEpochs;
}

void shorten(shots::Plan& plan) {
    source::ShotTraining& training = plan.source.training;
    training.shots = std::min(training.shots, kQuickShots);
    training.epochs = std::min(training.epochs, kQuickEpochs);
    if (!plan.recording || plan.recording->shots.size() <= kQuickShots) return;
    // From all through the file, which may be in order.
    std::vector<shots::Shot>& all = plan.recording->shots;
    for (std::size_t at = 0; at < kQuickShots; ++at) all[at] = all[at * all.size() / kQuickShots];
    all.resize(kQuickShots);
}

}  // namespace

ShotsDocument::ShotsDocument()
    : file_(std::make_shared<ShotsFile>(
          ShotsFile{.profiles = {{"expert"}, {"beginner", {0.2F, 0.6F, 0.3F, 0.1F, 0}}}})) {}

bool ShotsDocument::read(std::string_view text, Diagnostics& diagnostics) {
    std::optional<ShotsFile> file = source::read_shots_file(text, path(), diagnostics);
    if (!file) return false;
    file_ = std::make_shared<ShotsFile>(*std::move(file));
    return true;
}

void ShotsDocument::edit(const QString& name, const std::function<void(ShotsFile&)>& change) {
    const auto changed = std::make_shared<ShotsFile>(*file_);
    change(*changed);
    if (*changed == *file_) return;
    perform({name, [this, changed] { file_ = changed; }, [this, earlier = file_] { file_ = earlier; },
             "contents"});
}

ElementIds ShotsDocument::add_profiles(const QString& step, std::vector<ShotProfile> profiles) {
    if (file_->profiles.size() + profiles.size() > source::kMaxShotProfiles) {
        Q_EMIT message(QString("A file holds at most %1 profiles.").arg(source::kMaxShotProfiles));
        return {};
    }
    ElementIds added;
    edit(step, [&](ShotsFile& file) {
        for (ShotProfile& profile : profiles) {
            const std::string wanted = profile.id;
            for (int number = 2; find_profile(file, id_of(profile)) != nullptr; ++number)
                profile.id = fmt::format("{}-{}", wanted, number);
            file.profiles.push_back(profile);
            added.push_back(id_of(profile));
        }
    });
    return added;
}

void ShotsDocument::add_profile() {
    as_one_step("Add Profile", [&] { select(add_profiles("Add Profile", {{"player"}})); });
}

bool ShotsDocument::contains(const ElementId& id) const {
    return std::ranges::count(source::kShotsSections, id) > 0 || find_profile(*file_, id) != nullptr;
}

std::vector<OutlineItem> ShotsDocument::outline() const {
    std::vector<OutlineItem> items{{.label = "Physics"}, {.label = "Network"}, {.label = "Profiles"}};
    OutlineItem* heading = &items[0];
    for (const std::string_view section : source::kShotsSections) {
        if (section == "strokes") heading = &items[1];
        heading->children.push_back(
            {std::string(section), label_of(section), heading == &items[0] ? "settings" : "shots-train"});
    }
    for (const ShotProfile& profile : file_->profiles)
        items[2].children.push_back({id_of(profile), to_qt(profile.id), "shots-profile"});
    return items;
}

void ShotsDocument::add_section_fields(std::string_view section, std::vector<Field>& fields) {
    const std::size_t first = fields.size();
    ShotsFile shown = *file_;
    const std::vector<source::ShotsNumber> numbers = source::numbers_of(shown);
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        const source::ShotsNumber& number = numbers[index];
        if (number.section != section) continue;
        const bool whole = std::holds_alternative<std::uint32_t*>(number.value);
        // Parts of a table are measured in millimetres.
        const bool small = number.unit == "m" && number.range.high <= 1;
        const double scale = small ? 1000 : 1;
        const double magnitude =
            std::pow(10, std::floor(std::log10(std::max(number.get() * scale, 1e-3))) - 1);
        const bool of_layer = number.name() == "training.width";
        const double step = of_layer ? baked::shots::kWidthStep
                            : whole  ? std::max(magnitude, 1.0)
                                     : magnitude;
        const Quantity quantity{small                 ? "mm"
                                : number.unit.empty() ? "ratio"
                                                      : to_qt(number.unit),
                                number.range.low * scale, number.range.high * scale, step, whole};
        const QString label = of_layer ? "Layer width" : label_of(number.key);
        fields.push_back(
            number_field(label, to_qt(number.help), quantity, number.get() * scale, [=, this](double value) {
                // Rounded, so that a change of unit leaves no stray digits in the file.
                const double stored =
                    std::clamp(std::round(value / scale * 1e9) / 1e9, number.range.low, number.range.high);
                edit("Change " + label,
                     [&](ShotsFile& file) { source::numbers_of(file)[index].set(stored); });
            }));
    }
    if (section == "table") {
        fields.push_back(flag_field(
            "Pockets", "A table without pockets can be simulated, but not baked.", file_->table.pockets,
            [this](bool on) { edit("Change Pockets", [&](ShotsFile& file) { file.table.pockets = on; }); }));
    } else if (section == "training") {
        const auto set = [this](const std::string& name) {
            edit("Change Recorded Shots", [&](ShotsFile& file) { file.training.recorded = name; });
        };
        fields.push_back(text_field("Recorded shots", "A CSV file to learn from, instead of simulated shots.",
                                    file_->training.recorded, set, Field::Type::file));
    }
    for (Field& field : std::span(fields).subspan(first)) field.section = label_of(section);
}

std::vector<Field> ShotsDocument::fields(const ElementId& id) {
    std::vector<Field> fields;
    if (const ShotProfile* profile = find_profile(*file_, id)) {
        for (const source::ShotTrait& trait : source::kShotTraits) {
            const auto set = [=, this](double percent) {
                edit("Change " + label_of(trait.key), [&](ShotsFile& file) {
                    find_profile(file, id)->traits.*trait.member = static_cast<float>(percent / 100);
                });
            };
            fields.push_back(number_field(label_of(trait.key), to_qt(trait.help), {"%", 0, 100, 5},
                                          std::round(profile->traits.*trait.member * 1e4) / 100, set));
        }
    } else if (id.empty()) {
        for (const std::string_view section : {"table", "cloth", "training", "quality"})
            add_section_fields(section, fields);
    } else {
        add_section_fields(id, fields);
    }
    return fields;
}

std::optional<std::string> ShotsDocument::name_of(const ElementId& id) const {
    const ShotProfile* profile = find_profile(*file_, id);
    return profile != nullptr ? std::optional(profile->id) : std::nullopt;
}

void ShotsDocument::rename(const ElementId& id, const std::string& name) {
    if (name_of(id).value_or(name) == name) return;
    const ElementId renamed = id_of({name});
    if (name.empty() || contains(renamed)) {
        Q_EMIT message("A name must be new, and not empty.");
        return;
    }
    as_one_step("Rename", [&] {
        edit("Rename", [&](ShotsFile& file) { find_profile(file, id)->id = name; });
        select({renamed});
    });
}

void ShotsDocument::remove(const ElementIds& ids) {
    edit("Delete", [&](ShotsFile& file) {
        std::erase_if(file.profiles, [&](const ShotProfile& profile) {
            return std::ranges::count(ids, id_of(profile)) > 0;
        });
    });
}

std::string ShotsDocument::copy(const ElementIds& ids) const {
    ShotsFile copied;
    for (const ElementId& id : ids) {
        if (const ShotProfile* profile = find_profile(*file_, id)) copied.profiles.push_back(*profile);
    }
    return copied.profiles.empty() ? "" : source::write_shots_file(copied);
}

ElementIds ShotsDocument::paste(std::string_view text) {
    Diagnostics ignored;
    const std::optional<ShotsFile> copied = source::read_shots_file(text, {}, ignored);
    return copied ? add_profiles("Paste", copied->profiles) : ElementIds();
}

std::vector<std::string> ShotsDocument::references() const {
    if (file_->training.recorded.empty()) return {};
    return {file_->training.recorded};
}

void ShotsDocument::replace_reference(const std::string& from, const std::string& to) {
    if (file_->training.recorded == from)
        edit("Change Recorded Shots", [&](ShotsFile& file) { file.training.recorded = to; });
}

void ShotsDocument::dependency_changed(const std::filesystem::path& /*file*/) {
    run_ = nullptr;
    request_refresh();
}

bool ShotsDocument::is_current() const {
    return preview_ && run_ && run_->finished && !run_->problems.has_errors() &&
           trains_alike(run_->source, *file_);
}

std::vector<baked::shots::Epoch> ShotsDocument::epochs() const {
    if (!run_ || run_->finished)
        return preview_ ? preview_->contents.epochs : std::vector<baked::shots::Epoch>();
    const std::scoped_lock lock(run_->mutex);
    return run_->epochs;
}

void ShotsDocument::train_fully() {
    Diagnostics problems;
    if (!source::check_shots_file(*file_, "", path(), problems)) {
        Q_EMIT message("Training waits until the errors in the problems list are fixed.");
    } else if (run_ && run_->complete && trains_alike(run_->source, *file_)) {
        Q_EMIT message("The network is already being trained in full, or has been.");
    } else {
        start_run(true);
    }
}

void ShotsDocument::refresh() {
    Diagnostics problems;
    if (!source::check_shots_file(*file_, "", path(), problems)) {
        run_ = nullptr;
        // An empty job cancels the one before it.
        run_in_background([](Progress&) { return BackgroundWork::Finish(); });
        set_problems(std::move(problems));
        Q_EMIT fields_changed();
    } else if (!run_ || !trains_alike(run_->source, *file_) || run_->problems.has_errors()) {
        start_run(is_quick(file_->training));
    } else if (run_->finished) {
        show_problems();
    }
}

void ShotsDocument::start_run(bool complete) {
    const auto run = run_ = std::make_shared<Run>();
    run->source = *file_;
    run->complete = complete;
    run_in_background(
        [this, run, file = path(), files = snapshot_files()](Progress& progress) -> BackgroundWork::Finish {
            Diagnostics problems;
            std::optional<shots::Plan> plan = shots::make_plan(run->source, file, "", *files, problems);
            if (plan && !run->complete) shorten(*plan);
            const auto on_epoch = [&](std::span<const baked::shots::Epoch> epochs) {
                const std::scoped_lock lock(run->mutex);
                run->epochs.assign(epochs.begin(), epochs.end());
            };
            std::shared_ptr<const ShotsPreview> preview;
            if (const auto contents =
                    plan ? shots::train(*plan, {{}, on_epoch}, progress, problems) : std::nullopt) {
                Bytes bytes = shots::write_contents(*contents);
                shots::Asset asset = *shots::Asset::open(bytes);
                plan->recording.reset();
                preview = std::make_shared<ShotsPreview>(*plan, *contents, std::move(bytes), std::move(asset),
                                                         run->complete);
            }
            return [=, this] {
                run->finished = true;
                run->problems = problems;
                if (preview) preview_ = preview;
                set_dependencies(files->requested());
                if (run == run_) show_problems();
            };
        });
    Q_EMIT fields_changed();
}

void ShotsDocument::show_problems() {
    Diagnostics problems = run_->problems;
    if (is_current()) {
        shots::Plan plan = preview_->plan;
        plan.source = *file_;
        shots::check_size(plan, problems);
        if (preview_->complete) shots::check_quality(plan, preview_->contents.report, problems);
    }
    set_problems(std::move(problems));
    Q_EMIT fields_changed();
}

}  // namespace ovenbird::editor
