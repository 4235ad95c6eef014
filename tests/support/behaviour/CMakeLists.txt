ovenbird_library(ovenbird_test_behaviour
    SOURCES object_tree.cpp oracles.cpp sources.cpp
    PUBLIC ovenbird_behaviour_compiler)
if(NOT MSVC)
    # The tree of objects is a benchmark's baseline, so it is optimised as the runtime is.
    set_source_files_properties(sources.cpp PROPERTIES COMPILE_OPTIONS -O0)
    set_source_files_properties(oracles.cpp PROPERTIES COMPILE_OPTIONS -Og)
endif()
