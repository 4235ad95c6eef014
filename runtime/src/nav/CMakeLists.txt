set(hot_sources flow.cpp locate.cpp mesh.cpp outlook.cpp path_job.cpp refine.cpp regions.cpp search.cpp
    trace.cpp verify.cpp)
set(other_sources
    asset.cpp carver.cpp carver_pack.cpp claims.cpp draw.cpp knowledge.cpp live.cpp live_join.cpp nodes.cpp
    overlay.cpp planner.cpp query.cpp reload.cpp saved_state.cpp scratch.cpp)
ovenbird_runtime_part(nav SOURCES ${hot_sources} ${other_sources} PUBLIC ovenbird::core)
if(NOT MSVC)
    set_source_files_properties(${other_sources} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Os>)
endif()
