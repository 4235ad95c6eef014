ovenbird_runtime_part(nav
    SOURCES
        asset.cpp carver.cpp carver_pack.cpp claims.cpp flow.cpp knowledge.cpp live.cpp live_join.cpp locate.cpp
        mesh.cpp nodes.cpp outlook.cpp overlay.cpp path_job.cpp planner.cpp query.cpp refine.cpp regions.cpp
        saved_state.cpp scratch.cpp search.cpp trace.cpp verify.cpp
    PUBLIC ovenbird::core)
target_sources(ovenbird_runtime_nav PRIVATE draw.cpp reload.cpp)
