ovenbird_editor_library(ovenbird_editor_shell
    SOURCES
        application.cpp
        autosave.cpp
        background_work.cpp
        command_trust.cpp
        dialogs.cpp
        document.cpp
        document.h
        document_tab.cpp
        document_view.cpp
        field.cpp
        field_editor.cpp
        file_watcher.cpp
        inspector.cpp
        main_window.cpp
        main_window_files.cpp
        main_window_menus.cpp
        opengl.cpp
        panels.cpp
        source_file.cpp
        start_pages.cpp
        theme.cpp
        workspace.cpp
        workspace.h
    PRIVATE ovenbird_pipeline)
set_target_properties(ovenbird_editor_shell PROPERTIES AUTOMOC ON)
set_source_files_properties(application.cpp PROPERTIES COMPILE_DEFINITIONS
    "OVENBIRD_VERSION=\"${PROJECT_VERSION}\";OVENBIRD_SAMPLES=\"${PROJECT_SOURCE_DIR}/samples\"")
