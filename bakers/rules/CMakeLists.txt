ovenbird_library(ovenbird_rules
    SOURCES
        arena/actions.cpp
        arena/arena_game.cpp
        arena/fight.cpp
        arena/stage.cpp
        chances.cpp
        compile.cpp
        external_game.cpp
        kind.cpp
        runs.cpp
        setup.cpp
        simulation.cpp
        survey.cpp
        weight_table.cpp
    PUBLIC ovenbird_baker ovenbird::rules
    PRIVATE pugixml::pugixml TBB::tbb)
