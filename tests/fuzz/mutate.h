// Changes that keep a file's structure, and so reach further than libFuzzer's own.
#pragma once

#include <ovenbird/random.h>

#include <span>
#include <string>

namespace ovenbird::fuzz {

/// Changes a word in place. In an asset every array is as likely as any other, however small.
void mutate_word(std::span<std::uint8_t> file, bool is_container, Random& random);

/// Replaces a number or a quoted string, or drops or repeats a line.
void mutate_token(std::string& text, Random& random);

}  // namespace ovenbird::fuzz
