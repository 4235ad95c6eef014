// Checks conditions against the game's variables, and compiles them for the runtime.
#pragma once

#include "formats/baked/condition.h"
#include "formats/source/condition.h"

namespace ovenbird {

/// Reports an error. The caller adds the file, and names the element that holds the fault.
using Complain = std::function<void(std::string code, std::string message, Place place)>;

/// A choice needs choices, each once, and nothing else has any.
void check_variable(const source::Variable& variable, const Complain& complain);

/// The value as the runtime holds it. Complains when it does not suit the variable, and gives 0.
float encode_value(const source::Literal& value, const source::Variable& variable, Place place,
                   const Complain& complain);

/// Gathers the tests of all the conditions of one asset.
class ConditionCompiler {
public:
    /// The variables must outlive the compiler.
    explicit ConditionCompiler(std::span<const source::Variable> variables) : variables_(variables) {}

    baked::ConditionRef add(const source::Conditions& conditions, const Complain& complain);
    const std::vector<baked::Test>& tests() const { return tests_; }

private:
    struct Exits {
        baked::ConditionRef if_true;
        baked::ConditionRef if_false;
    };

    baked::ConditionRef add_parts(const source::Conditions& parts, source::Condition::Kind kind, Exits exits,
                                  const Complain& complain);
    baked::ConditionRef add_comparison(const source::Condition& condition, Exits exits,
                                       const Complain& complain);

    std::span<const source::Variable> variables_;
    std::vector<baked::Test> tests_;
};

}  // namespace ovenbird
