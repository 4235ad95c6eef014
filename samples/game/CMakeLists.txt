ovenbird_library(sample_game_logic SOURCES game.cpp guards.cpp sideshows.cpp PUBLIC ovenbird::runtime)
ovenbird_compile_quickly(sample_game_logic)

find_package(PkgConfig REQUIRED)
pkg_check_modules(sdl IMPORTED_TARGET sdl2>=2.0.18 SDL2_ttf)
find_file(OVENBIRD_GAME_FONT NAMES DejaVuSans.ttf segoeui.ttf Arial.ttf
    PATHS /usr/share/fonts $ENV{WINDIR}/Fonts /System/Library/Fonts/Supplemental
    PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF)
if(NOT sdl_FOUND OR NOT OVENBIRD_GAME_FONT)
    message(STATUS "The sample game is left out: it needs SDL2, SDL2_ttf and a font (OVENBIRD_GAME_FONT)")
    return()
endif()

ovenbird_program(sample-game
    SOURCES canvas.cpp main.cpp view_orchard.cpp view_panels.cpp
    PRIVATE sample_game_logic PkgConfig::sdl)
ovenbird_compile_quickly(sample-game)
set_source_files_properties(canvas.cpp PROPERTIES COMPILE_DEFINITIONS "ORCHARD_FONT=\"${OVENBIRD_GAME_FONT}\"")

# The level's mesh is also the game's art, and goes into the program as a string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS orchard.obj)
file(READ orchard.obj art)
file(CONFIGURE OUTPUT orchard.obj.inc CONTENT "R\"(@art@)\"\n" @ONLY)
target_include_directories(sample-game PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
