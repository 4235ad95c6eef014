#include "formats/common/json_parse.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <sstream>
#include <unordered_set>

#include "formats/common/json.h"

namespace ovenbird::json {
namespace {

/// What the writer of a file most likely did, given the parser's complaint about the byte at `at`.
std::string_view likely_cause(std::string_view text, std::size_t at, std::string_view complaint) {
    constexpr std::string_view kSpace = " \t\r\n";
    const auto says = [&](std::string_view part) { return complaint.find(part) != std::string_view::npos; };
    const std::string_view rest = text.substr(std::min(at, text.size()));
    const std::string_view before = text.substr(0, text.substr(0, at).find_last_not_of(kSpace) + 1);
    if (text.find_first_not_of(kSpace) == std::string_view::npos) return "the file is empty";
    if (text.substr(0, 4).find('\0') != std::string_view::npos) return "it may be UTF-16; save it as UTF-8";
    if (says("ill-formed UTF-8")) return "it may be in a Windows code page; save it as UTF-8";
    if (says("after backslash") || says("'\\u' must"))
        return "write a path with forward slashes, or a backslash twice";
    if (says("invalid string")) return "";
    if (rest.starts_with('/') || rest.starts_with('#')) return "JSON has no comments";
    if (rest.starts_with("<<<<<<<")) return "a merge conflict is unresolved";
    if (rest.starts_with("“") || rest.starts_with("„") || rest.starts_with('\''))
        return "text goes in straight double quotes";
    if (rest.starts_with("NaN") || rest.starts_with("Infinity")) return "a number must be finite";
    if (before.ends_with(',') && (rest.starts_with('}') || rest.starts_with(']')))
        return "remove the comma after the last item";
    return "";
}

/// Builds values from the parser's events. The parser tells no places, so it asks the stream how far it is.
class Builder final : public nlohmann::json_sax<nlohmann::json> {
public:
    Builder(std::string_view text, const std::filesystem::path& file, Diagnostics& diagnostics)
        : text_(text), stream_(std::string(text)), file_(file), diagnostics_(diagnostics) {}

    std::optional<Value> run() {
        if (!nlohmann::json::sax_parse(stream_, this)) return std::nullopt;
        return std::move(root_);
    }

    bool null() override { return add({}, token_place()); }
    bool boolean(bool flag) override { return add(flag, token_place()); }
    bool number_integer(number_integer_t number) override { return add(number, token_place()); }
    bool number_unsigned(number_unsigned_t number) override { return add(number, token_place()); }
    bool number_float(number_float_t number, const string_t&) override { return add(number, token_place()); }
    bool string(string_t& text) override { return add(std::move(text), token_place()); }
    bool binary(binary_t&) override { return false; }
    bool start_object(std::size_t) override { return open(Object{}); }
    bool start_array(std::size_t) override { return open(Array{}); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        const Place place = token_place();
        if (!open_.back().keys.insert(name).second) {
            diagnostics_.error("json.duplicate-key", fmt::format("the key \"{}\" appears twice", name), file_,
                               place);
            return false;
        }
        open_.back().value.get<Object>()->push_back({std::move(name), {}});
        return true;
    }

    bool parse_error(std::size_t offset, const std::string&,
                     const nlohmann::json::exception& error) override {
        constexpr std::size_t kLongestCause = 200;
        std::string_view cause = error.what();
        const std::size_t dash = cause.find(" - ");
        cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
        advance_to(offset - 1);
        const std::string_view likely = likely_cause(text_, offset - 1, cause);
        const std::string hint = likely.empty() ? "" : fmt::format(" ({})", likely);
        // The parser quotes all that it read since the last string, which the place makes needless.
        cause = cause.substr(0, std::min(cause.find("; last read"), kLongestCause));
        diagnostics_.error("json.syntax", fmt::format("this is not valid UTF-8 JSON: {}{}", cause, hint),
                           file_, place_);
        return false;
    }

private:
    struct Open {
        Value value;
        std::unordered_set<std::string> keys;
    };

    void advance_to(std::size_t offset) {
        for (; scanned_ < std::min(offset, text_.size()); ++scanned_) {
            place_ =
                text_[scanned_] == '\n' ? Place{place_.line + 1, 1} : Place{place_.line, place_.column + 1};
        }
    }

    /// Where the token that was just read begins.
    Place token_place() {
        advance_to(text_.find_first_not_of(" \t\r\n,:", scanned_));
        const Place start = place_;
        const auto consumed =
            static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        // A number ends at the character after it, which belongs to the next token.
        const bool number = scanned_ < text_.size() &&
                            std::string_view("-0123456789").find(text_[scanned_]) != std::string_view::npos;
        advance_to(number ? consumed - 1 : consumed);
        return start;
    }

    bool add(Value value, Place place) {
        value.place = place;
        if (open_.empty()) {
            root_ = std::move(value);
        } else if (Array* items = open_.back().value.get<Array>()) {
            items->push_back(std::move(value));
        } else {
            open_.back().value.get<Object>()->back().value = std::move(value);
        }
        return true;
    }

    bool open(Value container) {
        container.place = token_place();
        if (open_.size() == kMaxDepth) {
            diagnostics_.error("json.too-deep",
                               fmt::format("nesting is past the limit of {} levels", kMaxDepth), file_,
                               container.place);
            return false;
        }
        open_.push_back({std::move(container), {}});
        return true;
    }

    bool close() {
        token_place();
        Value container = std::move(open_.back().value);
        open_.pop_back();
        const Place place = container.place;
        return add(std::move(container), place);
    }

    std::string_view text_;
    std::istringstream stream_;
    const std::filesystem::path& file_;
    Diagnostics& diagnostics_;
    std::size_t scanned_ = 0;
    Place place_{1, 1};
    std::vector<Open> open_;
    Value root_;
};

}  // namespace

std::optional<Value> parse(std::string_view text, const std::filesystem::path& file,
                           Diagnostics& diagnostics) {
    if (text.size() > kMaxBytes) {
        diagnostics.error("json.too-large",
                          fmt::format("the file is over the limit of {} MiB", kMaxBytes >> 20), file);
        return std::nullopt;
    }
    return Builder(text, file, diagnostics).run();
}

std::string quote(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace ovenbird::json
