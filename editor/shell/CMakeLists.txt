ovenbird_editor_library(ovenbird_editor_shell
    SOURCES
        background_work.cpp
        document.cpp
        document.h
        document_view.cpp
        field.cpp
        theme.cpp
    PRIVATE ovenbird_pipeline)
set_target_properties(ovenbird_editor_shell PROPERTIES AUTOMOC ON)
