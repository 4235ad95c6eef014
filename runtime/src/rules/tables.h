// The arrays of an asset, verified.
#pragma once

#include <ovenbird/rules.h>

#include "formats/baked/rules.h"

namespace ovenbird::rules {

namespace format = baked::rules;

template <class Handle>
constexpr std::uint32_t index_of(Handle handle) {
    return static_cast<std::uint32_t>(handle);
}

struct Tables {
    format::Settings settings;
    std::span<const char> text;
    std::span<const format::Variable> variables;
    std::span<const baked::StringRef> choices;
    std::span<const format::Action> actions;
    std::span<const format::Rulebase> rulebases;
    std::span<const format::Rule> rules;
    std::span<const float> arguments;
    std::span<const baked::Test> tests;

    std::string_view operator[](baked::StringRef name) const {
        return {text.data() + name.offset, name.size};
    }

    std::span<const float> arguments_of(const format::Rule& rule) const {
        return arguments.subspan(rule.first_argument, actions[rule.action].parameter_count);
    }
};

}  // namespace ovenbird::rules
