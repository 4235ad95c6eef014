ovenbird_library(ovenbird_behaviour_compiler
    SOURCES compile.cpp compile_rules.cpp compile_values.cpp drawing.cpp kind.cpp logic.cpp proofs.cpp
    PUBLIC ovenbird_baker ovenbird::behaviour ovenbird_behaviortree
    PRIVATE pugixml::pugixml)
ovenbird_compile_quickly(ovenbird_behaviour_compiler)

add_library(ovenbird_behaviour INTERFACE)
target_link_libraries(ovenbird_behaviour INTERFACE ovenbird_behaviour_compiler)
