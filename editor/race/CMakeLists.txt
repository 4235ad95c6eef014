ovenbird_editor_library(ovenbird_editor_race
    SOURCES track_document.cpp track_edits.cpp track_fields.cpp track_map.cpp track_map_input.cpp track_view.cpp
    PUBLIC ovenbird_editor_plot ovenbird_editor_shell ovenbird_race)
