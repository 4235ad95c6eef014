ovenbird_editor_library(ovenbird_editor_shots
    SOURCES aim_panel.cpp match_panel.cpp shots_document.cpp shots_view.cpp table_canvas.cpp
    PUBLIC ovenbird_editor_plot ovenbird_editor_shell ovenbird_shots)
