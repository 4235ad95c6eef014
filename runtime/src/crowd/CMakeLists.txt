ovenbird_runtime_part(crowd
    SOURCES avoid.cpp contacts.cpp crowd.cpp drive.cpp gates.cpp grid.cpp groups.cpp links.cpp orders.cpp plan.cpp
        update.cpp vehicle.cpp walk.cpp
    PUBLIC ovenbird::nav)
if(NOT MSVC)
    # Lets the compiler try four directions at once.
    set_source_files_properties(avoid.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
endif()
