// Each attempt is also made with no sandbox, where it must work: a refusal then shows containment,
// and not a broken attempt.

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <csignal>

#include "base/installation.h"
#include "sandbox/descriptor.h"
#include "sandbox/fixture.h"

namespace warpgrade::sandbox {
namespace {

class Containment : public UnderMechanism {
 protected:
  static void expect_contained(Command attempt) {
    EXPECT_EQ(run(attempt).output, "refused") << attempt.arguments.back();
    attempt.mechanism = Mechanism::none;
    EXPECT_EQ(run(attempt).output, "done") << attempt.arguments.back();
  }

  std::string reading(const fs::path& file, std::vector<fs::path> readable) const {
    Command attempt = subject("read", file);
    attempt.readable = std::move(readable);
    return run(attempt).output;
  }
};
INSTANTIATE_TEST_SUITE_P(Sandbox, Containment, confining_mechanisms());

class Listener {
 public:
  /// On a free loopback port.
  explicit Listener(int type) : socket_(::socket(AF_INET, type, 0)) {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    open(address);
    name = std::to_string(ntohs(address.sin_port));
  }

  /// At a path, or at an abstract name that starts with '@'.
  Listener(int type, const std::string& path) : name(path), socket_(::socket(AF_UNIX, type, 0)) {
    sockaddr_un address{AF_UNIX};
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    if (path[0] == '@') address.sun_path[0] = '\0';
    open(address);
  }

  bool was_reached(int milliseconds) const {
    pollfd event{socket_.get(), POLLIN};
    return ::poll(&event, 1, milliseconds) == 1;
  }

  std::string name;

 private:
  template <class Address>
  void open(Address& address) {
    socklen_t size = sizeof address;
    EXPECT_EQ(::bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
    ::getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size);
    ::listen(socket_.get(), 4);
  }

  Descriptor socket_;
};

TEST_P(Containment, CannotReadAnswersSeedsOrOtherStudents) {
  for (const char* name : {"expected/0/output.raw", "seed", "class/student-02/lab.cu"}) {
    write_file(outside / name, "secret");
    expect_contained(subject("read", outside / name));
  }
  expect_contained(subject("read", "../outside/seed"));
  fs::create_symlink(outside / "seed", work / "link");
  expect_contained(subject("read", "link"));
  expect_contained(subject("read", WARPGRADE_SOURCE_DIR "/CMakeLists.txt"));
}

TEST_P(Containment, CannotReadTheGradersEnvironmentOrCommandLine) {
  const fs::path grader = "/proc/" + std::to_string(::getpid());
  expect_contained(subject("read", grader / "environ"));
  expect_contained(subject("read", grader / "cmdline"));
  write_file(outside / "seed", "secret");
  expect_contained(subject("read", grader / "root" / outside.relative_path() / "seed"));
}

TEST_P(Containment, AHiddenPathStaysClosedInsideAReadablePrefix) {
  const fs::path prefix = outside / "prefix";
  for (const char* name : {"include/a.h", "share/labs/answer", "share/labs/public/b.h", "seed"}) {
    write_file(prefix / name, "text");
  }
  hide(prefix / "share/labs/");
  hide(prefix / "seed");
  EXPECT_EQ(reading(prefix / "include/a.h", {prefix}), "done");
  EXPECT_EQ(reading(prefix / "share/labs/answer", {prefix}), "refused");
  EXPECT_EQ(reading(prefix / "seed", {prefix}), "refused");
  const std::vector<fs::path> with_named{prefix, prefix / "share/labs/public"};
  EXPECT_EQ(reading(prefix / "share/labs/public/b.h", with_named), "done");
  EXPECT_EQ(reading(prefix / "share/labs/answer", with_named), "refused");
}

TEST_P(Containment, TheCacheIsHiddenInsideAReadableFolder) {
  const TempDir in_cache(cache_dir());
  write_file(in_cache.path() / "answer", "secret");
  EXPECT_EQ(reading(in_cache.path() / "answer", {cache_dir().parent_path()}), "refused");
}

TEST_P(Containment, AReadablePathMayLeadThroughLinks) {
  write_file(outside / "real/headers/a.h", "text");
  write_file(outside / "share/answer", "secret");
  fs::create_symlink("../real/headers", outside / "share/wb");
  EXPECT_EQ(reading(outside / "share/wb/a.h", {outside / "share/wb", outside / "absent"}), "done");
  EXPECT_EQ(reading(outside / "share/answer", {outside / "share/wb"}), "refused");
}

TEST_P(Containment, CannotWriteOrAlterFilesOutsideItsFolder) {
  const fs::path input = outside / "input";
  write_file(input, "data");
  const auto before = std::pair(fs::status(input).permissions(), fs::last_write_time(input));
  for (Command attempt :
       {subject("write", outside / "new"), subject("write", input), subject("tamper", input)}) {
    attempt.readable = {outside};
    EXPECT_EQ(run(attempt).output, "refused");
  }
  run(subject("write", top.path() / "beside"));
  EXPECT_FALSE(fs::exists(top.path() / "beside"));
  EXPECT_EQ(read_file(input), "data");
  EXPECT_TRUE(before == std::pair(fs::status(input).permissions(), fs::last_write_time(input)));

  Command allowed = subject("write", outside / "new");
  allowed.writable = {outside};
  EXPECT_EQ(run(allowed).output, "done");
}

TEST_P(Containment, SeesTheSystemsHeadersOnlyWithToolchains) {
  constexpr const char* kHeader = "/usr/include/stdio.h";
  if (!fs::exists(kHeader)) GTEST_SKIP() << "this system has no headers of its own";
  Command attempt = subject("read", kHeader);
  EXPECT_EQ(run(attempt).output, "done");
  attempt.toolchains = false;
  expect_contained(attempt);
}

TEST_P(Containment, CannotConnect) {
  const std::array<std::pair<const char*, Listener>, 5> listeners{{
      {"tcp", Listener(SOCK_STREAM)},
      {"udp", Listener(SOCK_DGRAM)},
      {"local-stream", Listener(SOCK_STREAM, outside / "stream")},
      {"local-stream", Listener(SOCK_STREAM, "@" + top.path().string())},
      {"local-datagram", Listener(SOCK_DGRAM, outside / "datagram")},
  }};
  for (const auto& [action, listener] : listeners) {
    Command attempt = subject(action, listener.name);
    for (const bool gpu : {false, true}) {
      attempt.gpu = gpu;
      EXPECT_TRUE(run(attempt).succeeded());
      EXPECT_FALSE(listener.was_reached(0)) << action << ' ' << listener.name;
    }
    attempt.mechanism = Mechanism::none;
    run(attempt);
    EXPECT_TRUE(listener.was_reached(10'000)) << action << ' ' << listener.name;
  }
}

TEST_P(Containment, CannotSignalOrHinderTheGrader) {
  std::signal(SIGUSR1, SIG_IGN);
  expect_contained(subject("signal", std::to_string(::getpid())));
  EXPECT_TRUE(run(subject("kill-parent")).succeeded());
  EXPECT_EQ(run(subject("limit-parent")).output, "refused");
}

TEST_P(Containment, HasNoneOfRootsPowers) {
  EXPECT_EQ(run(subject("make-namespace")).output, "refused");
  EXPECT_EQ(run(subject("be-another-user")).output, "refused");
  if (::geteuid() == 0 && run_trusted(subject("be-another-user")).output == "refused") {
    GTEST_SKIP() << "this container has no user but root";
  }
  EXPECT_EQ(run(subject("be-root")).output, "refused");
}

}  // namespace
}  // namespace warpgrade::sandbox
