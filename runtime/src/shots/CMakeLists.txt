ovenbird_runtime_part(shots
    SOURCES aim.cpp asset.cpp encoding.cpp engine.cpp impacts.cpp maths.cpp planner.cpp player.cpp position.cpp
        simulation.cpp table.cpp
    PUBLIC ovenbird::core)
