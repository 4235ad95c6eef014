# What runs for each triangle or element, and so is optimised. It has no widget.
ovenbird_library(ovenbird_editor_nav_scene
    SOURCES
        element.cpp
        figure_tree.cpp
        figures.cpp
        level_edits.cpp
        level_store.cpp
        navmesh_picture.cpp
        scenery.cpp
    PUBLIC ovenbird_editor_space ovenbird_nav_level)

ovenbird_editor_library(ovenbird_editor_nav
    SOURCES
        level_document.cpp
        level_fields.cpp
        level_outline.cpp
        level_view.cpp
        level_view_actions.cpp
        level_view_play.cpp
        placing_tools.cpp
        play_tools.cpp
        probe_tool.cpp
        select_tool.cpp
    PUBLIC ovenbird_editor_play)
