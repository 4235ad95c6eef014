add_subdirectory(verify)
add_subdirectory(campaign)
