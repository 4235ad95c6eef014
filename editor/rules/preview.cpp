// Checks the contents after each edit, and simulates them in the background.
#include <algorithm>
#include <utility>

#include "bakers/common/simulator.h"
#include "bakers/rules/survey.h"
#include "editor/rules/rules_document.h"
#include "editor/shell/command_trust.h"
#include "formats/source/document.h"

namespace ovenbird::editor {
namespace {

std::shared_ptr<const RulesPreview> run_trial(const std::shared_ptr<const rules::Setup>& setup,
                                              const rules::SimulationPlan& plan, Progress& progress,
                                              Diagnostics& diagnostics) {
    std::optional<rules::Simulation> result = rules::simulate(*setup, plan, progress, diagnostics);
    return result ? std::make_shared<RulesPreview>(RulesPreview{setup, plan, *std::move(result)}) : nullptr;
}

bool is_same(const rules::Setup& a, const rules::Setup& b) {
    return a.stage == b.stage && a.source == b.source;
}

}  // namespace

void RulesDocument::set_trial(const Trial& trial) {
    if (std::exchange(trial_, trial) != trial) request_refresh();
}

void RulesDocument::trust_game() {
    trust_command(path(), command_line(file_->game.command));
    request_refresh();
}

void RulesDocument::dependency_changed(const std::filesystem::path& /*file*/) {
    stage_file_.reset();
    request_refresh();
}

/// On the UI thread, since the menus need its words at once, and an arena is small.
void RulesDocument::load_stage() {
    const std::string& arena = file_->game.arena;
    const std::filesystem::path wanted = arena.empty() ? "" : source::resolve_path(path(), arena);
    if (std::exchange(stage_file_, wanted) == wanted) return;
    const std::shared_ptr<FileProvider> files = snapshot_files();
    stage_problems_ = {};
    stage_ = arena.empty() ? nullptr : rules::arena::load_stage(wanted, *files, stage_problems_);
    set_dependencies(files->requested());
}

void RulesDocument::refresh() {
    load_stage();
    Diagnostics problems = stage_problems_;
    const auto setup = problems.has_errors() ? nullptr : rules::make_setup(*file_, path(), stage_, problems);
    if (!setup) {
        obstacle_ = Obstacle::errors;
    } else if (setup->tactics().empty()) {
        obstacle_ = Obstacle::no_game;
    } else if (setup->is_external() && !is_trusted_command(path(), command_line(file_->game.command))) {
        obstacle_ = Obstacle::untrusted_command;
    } else {
        obstacle_ = Obstacle::none;
    }
    if (obstacle_ == Obstacle::none) {
        simulate(setup, problems);
    } else {
        // An empty job cancels the one before it.
        run_in_background([](Progress&) { return BackgroundWork::Finish(); });
        set_problems(std::move(problems));
    }
    Q_EMIT fields_changed();
}

void RulesDocument::simulate(const std::shared_ptr<const rules::Setup>& setup, const Diagnostics& problems) {
    const std::vector<std::string> known = setup->tactics();
    const auto tactic = static_cast<std::size_t>(std::ranges::find(known, trial_.tactic) - known.begin());
    const rules::SimulationPlan plan{.tactic = static_cast<std::uint32_t>(tactic % known.size()),
                                     .runs = trial_.runs,
                                     .encounters = trial_.encounters,
                                     .replay = std::clamp(trial_.replay, 1U, trial_.encounters) - 1};
    SharedPreview earlier = settled_ && !is_same(*settled_->setup, *setup) ? settled_ : before_;
    if (earlier && (is_same(*earlier->setup, *setup) || earlier->setup->tactics() != known ||
                    earlier->setup->source.game != setup->source.game)) {
        earlier = nullptr;
    }
    run_in_background([=, this, dragging = in_step()](Progress& progress) -> BackgroundWork::Finish {
        Diagnostics found = problems;
        const SharedPreview after = run_trial(setup, plan, progress, found);
        // An external game may have been rebuilt since, so nothing that it said is used twice.
        SharedPreview before = earlier;
        if (after && before && (before->plan != plan || setup->is_external()))
            before = run_trial(before->setup, plan, progress, found);
        if (after && !dragging) rules::survey(*setup, plan.seed, progress, found);
        return [=, this] {
            if (after) {
                after_ = after;
                before_ = before;
                if (!dragging) settled_ = after;
            }
            if (found.has_errors()) obstacle_ = Obstacle::errors;
            if (!dragging || found.has_errors()) set_problems(found);
            Q_EMIT fields_changed();
        };
    });
}

}  // namespace ovenbird::editor
