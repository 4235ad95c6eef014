find_package(Qt6 6.4 REQUIRED COMPONENTS OpenGL OpenGLWidgets Svg Widgets)

set(OVENBIRD_QT_HEADERS
    <fmt/format.h> <algorithm> <filesystem> <functional> <map> <optional> <set> <span> <unordered_map>
    <unordered_set> <variant> <QtWidgets/QtWidgets>
    CACHE INTERNAL "What the editor and its tests precompile")

# Every editor target has this one's Qt modules and flags, so that all can share its precompiled header.
ovenbird_library(ovenbird_qt
    SOURCES shell/text.cpp
    PUBLIC ovenbird_baker Qt6::OpenGL Qt6::OpenGLWidgets Qt6::Svg Qt6::Widgets)
# Qt's "emit" macro breaks TBB's headers.
target_compile_definitions(ovenbird_qt PUBLIC QT_NO_KEYWORDS)
ovenbird_compile_quickly(ovenbird_qt)
target_precompile_headers(ovenbird_qt PRIVATE ${OVENBIRD_QT_HEADERS})

# As ovenbird_library, with Qt. Each icons/NAME.svg in the folder becomes icon("NAME").
# A target with a Q_OBJECT class lists its header among the sources, and sets AUTOMOC itself.
function(ovenbird_editor_library target)
    ovenbird_library(${target} ${ARGN} PUBLIC ovenbird_qt)
    ovenbird_compile_quickly(${target})
    target_precompile_headers(${target} REUSE_FROM ovenbird_qt)
    file(GLOB icons CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} icons/*.svg)
    if(icons)
        qt_add_resources(${target} ${target}_icons PREFIX / FILES ${icons})
    endif()
endfunction()

add_subdirectory(shell)
add_subdirectory(graph)
add_subdirectory(viewport)
add_subdirectory(quest)
add_subdirectory(nav)
add_subdirectory(play)
add_subdirectory(sound)
add_subdirectory(plot)
add_subdirectory(conditions)
add_subdirectory(rules)
add_subdirectory(shots)
add_subdirectory(race)
add_subdirectory(behaviour)

ovenbird_library(ovenbird_editor_kinds
    SOURCES kinds.cpp
    PUBLIC
        ovenbird_editor_behaviour
        ovenbird_editor_nav
        ovenbird_editor_shell
        ovenbird_editor_sound
        ovenbird_editor_quest
        ovenbird_editor_race
        ovenbird_editor_rules
        ovenbird_editor_shots
)
ovenbird_program(ovenbird-editor SOURCES main.cpp PRIVATE ovenbird_editor_kinds)
