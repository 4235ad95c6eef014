#include "formats/common/platform.h"

#ifdef _WIN32
#include <io.h>

#include <cstdlib>
#else
#include <unistd.h>
#endif

namespace ovenbird::platform {

#ifdef _WIN32

std::FILE* create_new(const std::filesystem::path& path) {
    return _wfopen(path.c_str(), L"wbx");
}

bool sync_to_disk(std::FILE* file) {
    return std::fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

bool is_terminal(std::FILE* stream) {
    return _isatty(_fileno(stream)) != 0;
}

std::filesystem::path program_file() {
    wchar_t* name = nullptr;
    return _get_wpgmptr(&name) == 0 ? name : L"";
}

#else

std::FILE* create_new(const std::filesystem::path& path) {
    return std::fopen(path.c_str(), "wbx");
}

bool sync_to_disk(std::FILE* file) {
    return std::fflush(file) == 0 && fsync(fileno(file)) == 0;
}

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

std::filesystem::path program_file() {
    return "/proc/self/exe";
}

#endif

}  // namespace ovenbird::platform
