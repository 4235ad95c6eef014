#include "formats/exchange/behaviortree_script.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "formats/common/text.h"

namespace ovenbird::behaviortree {
namespace {

using source::BehaviourValue;
using source::BlackboardRef;
using source::Comparison;
using source::Condition;

class Parser {
public:
    explicit Parser(std::string_view script) : rest_(script) {}

    bool at_end() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        return rest_.empty();
    }

    bool take(std::string_view sign) {
        if (at_end() || !rest_.starts_with(sign)) return false;
        rest_.remove_prefix(sign.size());
        return true;
    }

    [[noreturn]] void refuse() {
        throw ScriptFault{fmt::format(
            "{}; only comparisons, &&, ||, ! and plain assignments have a counterpart",
            at_end() ? "it ends too soon" : fmt::format("it cannot go on with \"{}\"", rest_.substr(0, 24)))};
    }

    Condition any(std::size_t depth) { return group(Condition::Kind::any, "||", depth); }

    Assignment assignment() {
        const BehaviourValue target = value(false);
        if (!std::holds_alternative<BlackboardRef>(target)) refuse();
        const std::string key = std::get<BlackboardRef>(target).key;
        bool subtracts = take("-=");
        bool adds = subtracts || take("+=");
        if (!adds && !take(":=") && !take("=")) refuse();
        BehaviourValue given = value(true);
        if (!adds && given == target) {
            subtracts = take("-");
            adds = subtracts || take("+");
            if (adds) given = value(true);
        }
        if (subtracts) {
            const auto* text = std::get_if<std::string>(&given);
            if (text == nullptr || !parse_number(*text)) throw ScriptFault{"only a number can be subtracted"};
            given = fmt::format("{}", -*parse_number(*text));
        }
        return {{key, given}, adds};
    }

private:
    BehaviourValue value(bool on_the_right) {
        if (take("'")) {
            const std::size_t close = rest_.find('\'');
            if (close == std::string_view::npos) throw ScriptFault{"a quote is not closed"};
            return std::string(std::exchange(rest_, rest_.substr(close + 1)).substr(0, close));
        }
        const std::size_t start = rest_.starts_with('-') || rest_.starts_with('@') ? 1 : 0;
        const std::string word(
            rest_.substr(0, rest_.find_first_of(" \t\r\n!\"#$%&'()*+,-/:;<=>?[]^{|}~", start)));
        if (word.size() <= start || (word[0] == '-' && !parse_number(word))) refuse();
        rest_.remove_prefix(word.size());
        const bool is_enum =
            on_the_right && word.size() > 1 &&
            word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string::npos;
        if (is_enum || word == "true" || word == "false" || parse_number(word)) return word;
        return BlackboardRef{word};
    }

    Condition group(Condition::Kind kind, std::string_view sign, std::size_t depth) {
        Condition whole{.kind = kind};
        do {
            whole.parts.push_back(kind == Condition::Kind::any ? group(Condition::Kind::all, "&&", depth)
                                                               : single(depth));
        } while (take(sign));
        return whole.parts.size() == 1 ? whole.parts.front() : whole;
    }

    Condition single(std::size_t depth) {
        bool negated = false;
        while (take("!")) negated = !negated;
        const bool bracketed = take("(");
        // Each bracket may add two levels, and so does the whole.
        if (2 * depth + 2 >= source::kMaxConditionDepth) throw ScriptFault{"its brackets nest too deep"};
        Condition condition = bracketed ? any(depth + 1) : comparison();
        if (bracketed && !take(")")) refuse();
        condition.negated ^= negated;
        return condition;
    }

    Condition comparison() {
        using enum Comparison;
        struct Sign {
            std::string_view text;
            Comparison plain;
            Comparison mirrored;
        };
        BehaviourValue left = value(false);
        BehaviourValue right = "false";
        Condition condition{.comparison = is_not};
        bool compares = false;
        for (const Sign sign : {Sign{"==", is, is},
                                {"!=", is_not, is_not},
                                {"<=", at_most, at_least},
                                {">=", at_least, at_most},
                                {"<", below, above},
                                {">", above, below}}) {
            if (!take(sign.text)) continue;
            const bool mirrored = !std::holds_alternative<BlackboardRef>(left);
            right = value(!mirrored);
            condition.comparison = mirrored ? sign.mirrored : sign.plain;
            if (mirrored) std::swap(left, right);
            compares = true;
            break;
        }
        if (const auto* constant = std::get_if<std::string>(&left)) {
            if (compares) throw ScriptFault{"it compares two constants"};
            return {.kind = *constant == "false" || *constant == "0" ? Condition::Kind::any
                                                                     : Condition::Kind::all};
        }
        condition.variable = std::get<BlackboardRef>(left).key;
        if (const auto* other = std::get_if<BlackboardRef>(&right)) {
            condition.other = other->key;
        } else {
            condition.value = std::get<std::string>(right);
        }
        return condition;
    }

    std::string_view rest_;
};

}  // namespace

source::Conditions parse_condition(std::string_view script) {
    Parser parser(script);
    const Condition whole = parser.any(0);
    parser.take(";");
    if (!parser.at_end()) parser.refuse();
    return whole.kind == Condition::Kind::all && !whole.negated ? whole.parts : source::Conditions{whole};
}

std::vector<Assignment> parse_assignments(std::string_view script) {
    Parser parser(script);
    std::vector<Assignment> all;
    do {
        all.push_back(parser.assignment());
    } while (parser.take(";") && !parser.at_end());
    if (!parser.at_end()) parser.refuse();
    return all;
}

}  // namespace ovenbird::behaviortree
