set(cold crowd.cpp draw.cpp drive.cpp gates.cpp groups.cpp links.cpp plan.cpp vehicle.cpp)
ovenbird_runtime_part(crowd
    SOURCES avoid.cpp contacts.cpp footing.cpp grid.cpp orders.cpp update.cpp walk.cpp ${cold}
    PUBLIC ovenbird::nav)
if(NOT MSVC)
    # Lets the compiler try four directions at once.
    set_source_files_properties(avoid.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
    set_source_files_properties(${cold} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Os>)
endif()
