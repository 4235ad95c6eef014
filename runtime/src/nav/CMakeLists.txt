ovenbird_runtime_part(nav
    SOURCES asset.cpp locate.cpp mesh.cpp overlay.cpp query.cpp refine.cpp search.cpp trace.cpp verify.cpp
    PUBLIC ovenbird::core)
target_sources(ovenbird_runtime_nav PRIVATE draw.cpp reload.cpp)
