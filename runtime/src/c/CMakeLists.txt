# One file for each kind, so that a game that links statically takes only the kinds that it calls.
get_property(kinds GLOBAL PROPERTY OVENBIRD_RUNTIME_PARTS)
ovenbird_runtime_part(c
    SOURCES
        behaviour.cpp
        core.cpp
        crowd.cpp
        nav.cpp
        nav_world.cpp
        quest.cpp
        race.cpp
        rules.cpp
        senses.cpp
        shots.cpp
        sound.cpp
    PUBLIC ${kinds})
set_source_files_properties(core.cpp PROPERTIES COMPILE_DEFINITIONS OVENBIRD_VERSION="${PROJECT_VERSION}")
target_link_libraries(ovenbird_runtime_c INTERFACE ${OVENBIRD_CXX_LIBRARIES})
if(NOT MSVC)
    # It only passes calls on.
    target_compile_options(ovenbird_runtime_c PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Os>)
endif()
