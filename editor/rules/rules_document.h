// An open *.rules.json, and the simulation that follows its edits. The contents are immutable and replaced
// whole by each edit, so undo steps and background jobs share them.
#pragma once

#include "bakers/rules/simulation.h"
#include "editor/shell/document.h"

namespace ovenbird::editor {

/// What the preview simulates. It belongs to the designer's session, and is not saved.
struct Trial {
    std::string tactic;  ///< One that the game lacks means its first.
    std::uint32_t runs = 24;
    std::uint32_t encounters = 200;
    std::uint32_t replay = 1;  ///< The encounter to record, from 1.

    bool operator==(const Trial&) const = default;
};

struct RulesPreview {
    std::shared_ptr<const rules::Setup> setup;
    rules::SimulationPlan plan;
    rules::Simulation result;
};

class RulesDocument : public Document {
public:
    /// Why there is no simulation of the present contents.
    enum class Obstacle : std::uint8_t { none, errors, no_game, untrusted_command };

    RulesDocument();

    const source::RulesFile& file() const { return *file_; }
    /// The file's own, or its arena's.
    const source::Vocabulary& vocabulary() const;
    std::vector<std::string> tactics() const;
    const source::ScriptRule* find_rule(const ElementId& id) const;
    /// The rulebase that the id names, or that holds the rule of this id.
    const source::Rulebase* rulebase_of(const ElementId& id) const;

    /// The one that the table shows, and that new rules go to. Null when there is none.
    const source::Rulebase* current_rulebase() const;
    void set_current_rulebase(const std::string& id) { current_rulebase_ = id; }

    void edit(const QString& name, const std::function<void(source::RulesFile&)>& change,
              bool keeps_outline = false);
    void edit_rule(const QString& name, const ElementId& id,
                   const std::function<void(source::ScriptRule&)>& change);
    // Each selects what it adds.
    void add_rule(bool as_default);
    void add_rulebase();
    void add_variable();
    void add_action();
    /// As one undo step. Says so when the simulation has not caught up with the edits.
    void adopt_learned_weights();
    bool import_weights(const std::filesystem::path& table, Diagnostics& diagnostics);

    const Trial& trial() const { return trial_; }
    void set_trial(const Trial& trial);
    /// The newest simulation, or null. `fields_changed` tells of a new one.
    const RulesPreview* after() const { return after_.get(); }
    /// The same trial of the contents before the last change, or null.
    const RulesPreview* before() const { return before_.get(); }
    Obstacle obstacle() const { return obstacle_; }
    /// Lets the source's external command run, now and in later sessions.
    void trust_game();

    bool read(std::string_view text, Diagnostics& diagnostics) override;
    std::string write() const override { return source::write_rules_file(*file_); }
    bool contains(const ElementId& id) const override { return name_of(id).has_value(); }
    std::vector<OutlineItem> outline() const override;
    std::vector<Field> fields(const ElementId& id) override;
    std::optional<std::string> name_of(const ElementId& id) const override;
    void rename(const ElementId& id, const std::string& name) override;
    void remove(const ElementIds& ids) override;
    std::string copy(const ElementIds& ids) const override;
    ElementIds paste(std::string_view text) override;
    ElementIds all_elements() const override;
    std::vector<std::string> references() const override;
    void replace_reference(const std::string& from, const std::string& to) override;
    void dependency_changed(const std::filesystem::path& file) override;

protected:
    void refresh() override;

private:
    using SharedPreview = std::shared_ptr<const RulesPreview>;

    void load_stage();
    void simulate(const std::shared_ptr<const rules::Setup>& setup, const Diagnostics& problems);

    std::shared_ptr<const source::RulesFile> file_;
    std::string current_rulebase_;

    std::optional<std::filesystem::path> stage_file_;  ///< That was loaded. Empty for no arena.
    std::shared_ptr<const rules::arena::Stage> stage_;
    Diagnostics stage_problems_;

    Trial trial_;
    Obstacle obstacle_ = Obstacle::none;
    SharedPreview after_;
    SharedPreview before_;
    SharedPreview settled_;  ///< The newest that was not made during a drag.
};

/// The element that an id such as "variable:health" names, or null.
template <class Elements>
auto find_element(Elements& elements, std::string_view prefix, std::string_view id) {
    return id.starts_with(prefix) ? source::find_by_id(elements, id.substr(prefix.size())) : nullptr;
}

inline ElementId element_id(std::string_view prefix, const std::string& id) {
    return std::string(prefix) + id;
}

/// Gives the rule one argument for each parameter, and keeps those that suit.
void fit_arguments(source::ScriptRule& rule, const source::Action& action);

/// `wanted`, or that with a number, whichever is free first.
std::string free_name(const std::string& wanted, const std::function<bool(const std::string&)>& is_taken);

}  // namespace ovenbird::editor
