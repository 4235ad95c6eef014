ovenbird_library(ovenbird_common
    SOURCES asset_writer.cpp csv.cpp diagnostic.cpp files.cpp json.cpp json_fields.cpp json_parse.cpp
        platform.cpp text.cpp wildcard.cpp
    PUBLIC ovenbird::core fmt::fmt
    PRIVATE nlohmann_json::nlohmann_json)
