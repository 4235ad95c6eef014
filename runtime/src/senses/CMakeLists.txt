ovenbird_runtime_part(senses SOURCES memory.cpp occupancy.cpp search_grid.cpp senses.cpp PUBLIC ovenbird::nav)
if(NOT MSVC)
    set_source_files_properties(memory.cpp search_grid.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Os>)
endif()
