# What walks the whole campaign after each edit is optimised, and so cannot share the precompiled header.
ovenbird_library(ovenbird_editor_quest_model
    SOURCES catalogue.cpp edits.cpp file_change.cpp links.cpp story_scene.cpp
    PUBLIC ovenbird_editor_graph ovenbird_quest)

ovenbird_editor_library(ovenbird_editor_quest
    SOURCES
        builder.cpp
        condition_editor.cpp
        exchange.cpp
        field_rows.cpp
        net_scene.cpp
        play_panel.cpp
        playthrough.cpp
        quest_commands.cpp
        quest_document.cpp
        quest_fields.cpp
        quest_view.cpp
        quest_view_menus.cpp
        quest_view_play.cpp
        story_marks.cpp
        verdict.cpp
        wording.cpp
    PUBLIC ovenbird_editor_quest_model)
