ovenbird_runtime_part(shots
    SOURCES aim.cpp asset.cpp encoding.cpp engine.cpp impacts.cpp maths.cpp planner.cpp player.cpp position.cpp
        simulation.cpp table.cpp
    PUBLIC ovenbird::core)
if(NOT MSVC)
    # The time goes in the engine and the network, so the rest is compiled for size.
    set_source_files_properties(aim.cpp planner.cpp player.cpp simulation.cpp table.cpp PROPERTIES
        COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Os>)
endif()
