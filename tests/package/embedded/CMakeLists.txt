# A game that builds the runtime itself, from the git repository at URL or else from the folder at FOLDER.
cmake_minimum_required(VERSION 3.25)
project(game C CXX)

# As on a machine with nothing but a compiler, no library or header is to be found.
set(CMAKE_FIND_ROOT_PATH ${PROJECT_BINARY_DIR}/nothing)
foreach(kind PACKAGE LIBRARY INCLUDE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

if(URL)
    include(FetchContent)
    FetchContent_Declare(ovenbird GIT_REPOSITORY ${URL} GIT_TAG main)
    FetchContent_MakeAvailable(ovenbird)
else()
    add_subdirectory(${FOLDER} ovenbird)
endif()

add_executable(nav-path ${ovenbird_SOURCE_DIR}/samples/nav_path/main.cpp)
target_link_libraries(nav-path PRIVATE ovenbird::nav)
add_executable(tour ${ovenbird_SOURCE_DIR}/samples/c/tour.c)
target_link_libraries(tour PRIVATE ovenbird::runtime)
