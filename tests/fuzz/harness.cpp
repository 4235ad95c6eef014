// The entry points of libFuzzer. A fuzzer takes --list or --target=NAME, and libFuzzer's own flags.
#include <cstdio>
#include <limits>
#include <map>

#include "formats/baked/container.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/mutate.h"

namespace ovenbird::fuzz {
namespace {

namespace fs = std::filesystem;

std::vector<Target>& targets() {
    static std::vector<Target> all;
    return all;
}

const Target* chosen = nullptr;

void list(const Target& target) {
    std::string seeds;
    for (const std::string& seed : target.seeds) {
        require(fs::is_regular_file(seed), "the seed exists: " + seed);
        seeds += "," + seed;
    }
    std::error_code none;
    for (const fs::path& found : fs::directory_iterator(fs::path("tests/fuzz/found") / target.name, none))
        seeds += "," + found.string();
    std::printf("%s %u %s\n", std::string(target.name).c_str(), target.runs, seeds.substr(1).c_str());
}

void repair(Bytes& file) {
    if (file.size() < sizeof(baked::Header)) return;
    const std::uint64_t size = file.size();
    std::memcpy(&file[offsetof(baked::Header, size)], &size, sizeof size);
    const std::uint64_t sum = baked::checksum(file);
    std::memcpy(&file[offsetof(baked::Header, checksum)], &sum, sizeof sum);
}

}  // namespace

std::uint32_t Input::index(std::uint32_t count) {
    const std::uint32_t odd = random.below(32);
    return odd == 0 ? count : odd == 1 ? UINT32_MAX : random.below(count);
}

float Input::number(float low, float high) {
    using Limits = std::numeric_limits<float>;
    constexpr std::array kOdd{0.0F, 1e-30F, -1e9F, Limits::max(), -Limits::infinity(), Limits::quiet_NaN()};
    const std::uint32_t odd = random.below(128);
    return odd < kOdd.size() ? kOdd[odd] : random.uniform(low, high);
}

Vec3 Input::point(const Box& box) {
    return {number(box.min.x, box.max.x), number(box.min.y, box.max.y), number(box.min.z, box.max.z)};
}

bool add(Target target) {
    targets().push_back(std::move(target));
    return true;
}

void require(bool holds, std::string_view what) {
    if (holds) return;
    std::fprintf(stderr, "This does not hold: %s\n", std::string(what).c_str());
    std::abort();
}

void touch(std::span<const std::byte> bytes) {
    static Bytes sink;
    sink.assign(bytes.begin(), bytes.end());
}

void touch(std::string_view text) {
    touch(std::as_bytes(std::span(text)));
    require(text.empty() || text.data()[text.size()] == 0, "a zero byte follows text");
}

Allocator allocator() {
    const auto allocate = [](void* user, std::size_t size, std::size_t alignment) {
        return size > (64 << 20) ? nullptr : default_allocator().allocate(user, size, alignment);
    };
    return {allocate, default_allocator().release};
}

std::span<const std::byte> stored(const std::string& path) {
    static std::map<std::string, Bytes> files;
    Diagnostics diagnostics;
    if (!files.contains(path)) files[path] = read_file(path, diagnostics).value_or(Bytes{});
    require(!diagnostics.has_errors(), path);
    return files[path];
}

std::optional<Bytes> OneFile::load(const fs::path& path, Diagnostics& diagnostics) {
    if (path == name_) return Bytes(bytes_.begin(), bytes_.end());
    diagnostics.error("file.missing", "there is no such file", path);
    return std::nullopt;
}

bool explained(bool has_result, const Input& input) {
    require(has_result || input.diagnostics.has_errors(), "a file that is refused has an error");
    return has_result;
}

}  // namespace ovenbird::fuzz

using namespace ovenbird;
using fuzz::chosen;

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    for (const std::string_view argument : std::span(*arguments, static_cast<std::size_t>(*count))) {
        for (const fuzz::Target& target : fuzz::targets()) {
            if (argument == "--list") fuzz::list(target);
            if (argument == "--target=" + std::string(target.name)) chosen = &target;
        }
        if (argument == "--list") std::exit(0);
    }
    if (chosen != nullptr) return 0;
    std::fputs("Give --target=NAME. --list shows the names.\n", stderr);
    std::exit(2);
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    Random random(seed);
    if (random.below(4) == 0) return LLVMFuzzerMutate(data, size, max_size);
    if (chosen->format != fuzz::Format::text) {
        fuzz::mutate_word({data, size}, chosen->format == fuzz::Format::container, random);
        return size;
    }
    std::string text(data, data + size);
    fuzz::mutate_token(text, random);
    return text.copy(reinterpret_cast<char*>(data), max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const bool is_container = chosen->format == fuzz::Format::container;
    const auto* first = reinterpret_cast<const std::byte*>(data);
    Bytes bytes(first, first + size - (is_container ? size % baked::kAlignment : 0));
    if (is_container) fuzz::repair(bytes);
    fuzz::Input input{bytes, Random(std::hash<std::string_view>{}(as_text(bytes)))};
    chosen->run(input);
    return 0;
}
