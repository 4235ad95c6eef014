// The table of subcommands. Each is defined in the file of its name.
#include "bakers/cli/command.h"

namespace ovenbird::cli {

Command bake_command();
Command build_command();
Command check_command();
Command info_command();
Command diff_command();
Command export_command();
Command quest_check_command();
Command quest_text_command();
Command nav_path_command();
Command nav_crowd_command();
Command sound_render_command();
Command sound_import_command();
Command rules_simulate_command();
Command rules_weights_command();
Command behaviour_run_command();
Command behaviour_import_command();
Command race_drive_command();
std::vector<Command> shots_commands();

std::vector<Command> commands() {
    std::vector<Command> all;
    all.push_back(bake_command());
    all.push_back(build_command());
    all.push_back(check_command());
    all.push_back(info_command());
    all.push_back(diff_command());
    all.push_back(export_command());
    all.push_back(quest_check_command());
    all.push_back(quest_text_command());
    all.push_back(nav_path_command());
    all.push_back(nav_crowd_command());
    all.push_back(sound_render_command());
    all.push_back(sound_import_command());
    all.push_back(rules_simulate_command());
    all.push_back(rules_weights_command());
    all.push_back(race_drive_command());
    for (Command& command : shots_commands()) all.push_back(std::move(command));
    all.push_back(behaviour_run_command());
    all.push_back(behaviour_import_command());
    return all;
}

}  // namespace ovenbird::cli
