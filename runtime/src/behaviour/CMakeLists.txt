ovenbird_runtime_part(behaviour
    SOURCES asset.cpp deciders.cpp network.cpp planning.cpp population.cpp save.cpp search.cpp trees.cpp verify.cpp
    PUBLIC ovenbird::core)
if(NOT MSVC)
    # These run seldom, and the shared runtime has a size to keep to.
    set_source_files_properties(asset.cpp planning.cpp save.cpp verify.cpp PROPERTIES
        COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
endif()
