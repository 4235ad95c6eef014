add_library(ovenbird_baked INTERFACE)
target_include_directories(ovenbird_baked INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
