find_package(Qt6 REQUIRED COMPONENTS Multimedia)
find_package(SDL2 REQUIRED)

# What talks to devices or runs on the audio thread, and so is optimised. It has no widget.
ovenbird_library(ovenbird_editor_sound_live
    SOURCES deck.cpp gamepad.cpp speaker.cpp take.cpp waveform.cpp
    PUBLIC ovenbird_sound Qt6::Core
    PRIVATE Qt6::Multimedia SDL2::SDL2)
target_compile_definitions(ovenbird_editor_sound_live PUBLIC QT_NO_KEYWORDS)

ovenbird_editor_library(ovenbird_editor_sound
    SOURCES
        key_edits.cpp
        path_tools.cpp
        perform_tool.cpp
        player.cpp
        sound_document.cpp
        sound_fields.cpp
        sound_figures.cpp
        sound_preview.cpp
        sound_view.cpp
        sound_view_files.cpp
        timeline.cpp
    PUBLIC ovenbird_editor_nav_scene ovenbird_editor_sound_live ovenbird_editor_viewport)
