#include "bakers/common/child_process.h"

#ifdef _WIN32

namespace ovenbird {

std::unique_ptr<ChildProcess> ChildProcess::start(std::span<const std::string>, const std::filesystem::path&,
                                                  const Progress&, std::string& failure) {
    failure = "external commands do not work on Windows yet";
    return nullptr;
}

ChildProcess::Outcome ChildProcess::write_line(std::string, std::chrono::duration<double>) {
    return Outcome::closed;
}

ChildProcess::Outcome ChildProcess::read_line(std::string&, std::chrono::duration<double>) {
    return Outcome::closed;
}

std::string ChildProcess::finish() {
    return {};
}

}  // namespace ovenbird

#else

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace ovenbird {
namespace {

using Clock = std::chrono::steady_clock;
using Pair = std::array<int, 2>;

void close_descriptor(int& descriptor) {
    if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

/// Appends what is there to read. False at the end of the stream.
bool read_some(int descriptor, std::string& out) {
    std::array<char, 16384> buffer;
    const ssize_t count = read(descriptor, buffer.data(), buffer.size());
    if (count > 0) out.append(buffer.data(), static_cast<std::size_t>(count));
    return count > 0 || (count < 0 && errno == EINTR);
}

/// The second of each pair becomes the child's stream of that number. Gives 0 or an errno.
int spawn(std::span<const std::string> command, const std::filesystem::path& folder,
          const std::array<Pair, 3>& streams, pid_t& id) {
    std::vector<char*> arguments;
    for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (std::size_t stream = 0; stream < streams.size(); ++stream)
        posix_spawn_file_actions_adddup2(&actions, streams[stream][1], static_cast<int>(stream));
    if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    // In a group of its own, it can be killed with whatever a wrapper script starts.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawnp(&id, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

}  // namespace

std::unique_ptr<ChildProcess> ChildProcess::start(std::span<const std::string> command,
                                                  const std::filesystem::path& folder,
                                                  const Progress& progress, std::string& failure) {
    // Its input is a socket, since writing to a pipe that has closed would raise SIGPIPE.
    std::array<Pair, 3> streams{{{-1, -1}, {-1, -1}, {-1, -1}}};
    const bool connected = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, streams[0].data()) == 0 &&
                           pipe2(streams[1].data(), O_CLOEXEC) == 0 &&
                           pipe2(streams[2].data(), O_CLOEXEC) == 0;
    pid_t id = -1;
    const int error = connected ? spawn(command, folder, streams, id) : errno;
    for (Pair& pair : streams) close_descriptor(pair[1]);
    std::unique_ptr<ChildProcess> child(new ChildProcess(progress));
    child->input_ = streams[0][0];
    child->output_ = streams[1][0];
    child->error_ = streams[2][0];
    if (error != 0) {
        failure = std::generic_category().message(error);
        return nullptr;
    }
    child->id_ = id;
    return child;
}

bool ChildProcess::drain_errors() {
    constexpr std::size_t kKeptBytes = 600;
    pollfd wanted{error_, POLLIN, 0};
    if (poll(&wanted, 1, 0) <= 0) return false;
    if (!read_some(error_, errors_)) close_descriptor(error_);
    if (errors_.size() > kKeptBytes) {
        // The cut must not fall inside a UTF-8 sequence.
        std::size_t cut = errors_.size() - kKeptBytes;
        while (cut < errors_.size() && (errors_[cut] & 0xC0) == 0x80) ++cut;
        errors_.erase(0, cut);
    }
    return true;
}

ChildProcess::Outcome ChildProcess::wait_for(int descriptor, short event, Deadline deadline) {
    constexpr int kCancelCheckMs = 20;
    while (!progress_.cancelled()) {
        if (Clock::now() > deadline) return Outcome::timed_out;
        std::array<pollfd, 2> wanted{{{descriptor, event, 0}, {error_, POLLIN, 0}}};
        poll(wanted.data(), wanted.size(), kCancelCheckMs);
        if (wanted[1].revents != 0) drain_errors();
        if (wanted[0].revents != 0) return Outcome::done;
    }
    return Outcome::cancelled;
}

ChildProcess::Outcome ChildProcess::write_line(std::string line, std::chrono::duration<double> timeout) {
    const Deadline deadline = Clock::now() + timeout;
    line += '\n';
    for (std::string_view rest = line; !rest.empty();) {
        const ssize_t count = send(input_, rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count >= 0) {
            rest.remove_prefix(static_cast<std::size_t>(count));
        } else if (errno != EAGAIN && errno != EINTR) {
            return Outcome::closed;
        } else if (const Outcome waited = wait_for(input_, POLLOUT, deadline); waited != Outcome::done) {
            return waited;
        }
    }
    return Outcome::done;
}

ChildProcess::Outcome ChildProcess::read_line(std::string& line, std::chrono::duration<double> timeout) {
    const Deadline deadline = Clock::now() + timeout;
    std::size_t end = pending_.find('\n');
    while (end == std::string::npos) {
        const std::size_t searched = pending_.size();
        if (searched > kMaxLineBytes) return Outcome::too_long;
        if (const Outcome waited = wait_for(output_, POLLIN, deadline); waited != Outcome::done)
            return waited;
        if (!read_some(output_, pending_)) return Outcome::closed;
        end = pending_.find('\n', searched);
    }
    line.assign(pending_, 0, end);
    pending_.erase(0, end + 1);
    return Outcome::done;
}

std::string ChildProcess::finish() {
    close_descriptor(input_);
    std::string ending;
    if (id_ > 0) {
        // It is reaped only after the kill, so that its id cannot yet belong to another.
        const auto deadline = Clock::now() + std::chrono::milliseconds(progress_.cancelled() ? 20 : 500);
        siginfo_t info{};
        while (waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
               info.si_pid == 0 && Clock::now() < deadline) {
            if (!drain_errors()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        kill(-id_, SIGKILL);
        kill(id_, SIGKILL);
        waitpid(std::exchange(id_, -1), nullptr, 0);
        drain_errors();
        const std::string number = std::to_string(info.si_status);
        ending = info.si_pid == 0             ? "stopped talking"
                 : info.si_code == CLD_EXITED ? "exited with status " + number
                                              : "was ended by signal " + number;
    }
    close_descriptor(output_);
    close_descriptor(error_);
    return ending;
}

}  // namespace ovenbird

#endif
