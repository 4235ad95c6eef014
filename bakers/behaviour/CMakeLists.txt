ovenbird_library(ovenbird_behaviour_compiler
    SOURCES compile.cpp compile_rules.cpp compile_values.cpp drawing.cpp kind.cpp logic.cpp proofs.cpp
    PUBLIC ovenbird_baker ovenbird::behaviour ovenbird_behaviortree
    PRIVATE pugixml::pugixml)
ovenbird_compile_quickly(ovenbird_behaviour_compiler)

ovenbird_library(ovenbird_behaviour
    SOURCES scenario/actions.cpp scenario/perception.cpp scenario/set_up.cpp scenario/stage.cpp scenario/trace.cpp
    PUBLIC ovenbird_behaviour_compiler
    PRIVATE ovenbird_nav_level ovenbird::crowd ovenbird::senses)
ovenbird_compile_quickly(ovenbird_behaviour)
