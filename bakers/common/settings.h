// Reads settings from the command line by the rules of a source's own.
#pragma once

#include "bakers/common/kind.h"
#include "formats/common/json_fields.h"

namespace ovenbird {

/// Hands `reader` the settings as one object, in which "car.mass" is the member "mass" of "car". Numbers,
/// true and false are taken as such, except in the setting `text_key`. False after an error.
bool read_settings(std::span<const Setting> settings, Diagnostics& diagnostics, std::string_view text_key,
                   const json::Fields::Reader& reader);

}  // namespace ovenbird
