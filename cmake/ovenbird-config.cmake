# What find_package(ovenbird) reads.
include(${CMAKE_CURRENT_LIST_DIR}/ovenbird-targets.cmake)
# A runtime may be installed without the tools.
include(${CMAKE_CURRENT_LIST_DIR}/ovenbird-tools.cmake OPTIONAL)
include(${CMAKE_CURRENT_LIST_DIR}/ovenbird-bake.cmake)
