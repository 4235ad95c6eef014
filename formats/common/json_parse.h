// What the writer needs from nlohmann/json, which only json_parse.cpp includes.
#pragma once

#include <string>

namespace ovenbird::json {

/// A JSON string literal. Bytes that are not UTF-8 become U+FFFD.
std::string quote(const std::string& text);

}  // namespace ovenbird::json
