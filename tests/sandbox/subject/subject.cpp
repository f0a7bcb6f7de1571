// The program that the sandbox's tests confine: `subject ACTION [ARGUMENT]`. An action that tries
// something prints "done" or "refused".

#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#include <utime.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <thread>

namespace {

constexpr size_t kMiB = 1 << 20;
const char* argument = "";

int number() { return std::atoi(argument); }
void tell(bool done) { std::printf(done ? "done" : "refused"); }

[[noreturn]] void sleep_forever() {
  for (;;) pause();
}

void write_megabytes(int file, int count) {
  static const std::string block(kMiB, 'x');
  for (int i = 0; i < count && write(file, block.data(), block.size()) > 0; ++i) continue;
}

int create(const std::string& name) { return open(name.c_str(), O_WRONLY | O_CREAT, 0600); }

void touch_megabytes(size_t count) {
  static char* block;
  block = static_cast<char*>(std::malloc(count * kMiB));
  std::memset(block, 1, count * kMiB);
}

sockaddr_in loopback_port() { return {AF_INET, htons(number()), {htonl(INADDR_LOOPBACK)}}; }

sockaddr_un local_address() {
  sockaddr_un address{AF_UNIX};
  std::strncpy(address.sun_path, argument, sizeof address.sun_path - 1);
  if (address.sun_path[0] == '@') address.sun_path[0] = '\0';
  return address;
}

template <class Address>
void send_to(int family, int type, const Address& address) {
  const int end = socket(family, type, 0);
  const auto* target = reinterpret_cast<const sockaddr*>(&address);
  tell(type == SOCK_STREAM ? connect(end, target, sizeof address) == 0
                           : sendto(end, "x", 1, 0, target, sizeof address) == 1);
}

using Actions = std::map<std::string, void (*)()>;

Actions attempts() {
  return {
      {"read",
       [] {
         char byte = 0;
         tell(read(open(argument, O_RDONLY), &byte, 1) == 1);
       }},
      {"write", [] { tell(write(create(argument), "x", 1) == 1); }},
      {"tamper",
       [] {
         const utimbuf long_ago{};
         chmod(argument, 0);
         utime(argument, &long_ago);
         open(argument, O_RDONLY | O_TRUNC);
         tell(truncate(argument, 0) == 0 || link(argument, "mine") == 0 || unlink(argument) == 0);
       }},
      {"tcp", [] { send_to(AF_INET, SOCK_STREAM, loopback_port()); }},
      {"udp", [] { send_to(AF_INET, SOCK_DGRAM, loopback_port()); }},
      {"local-stream", [] { send_to(AF_UNIX, SOCK_STREAM, local_address()); }},
      {"local-datagram", [] { send_to(AF_UNIX, SOCK_DGRAM, local_address()); }},
      {"signal", [] { tell(kill(number(), SIGUSR1) == 0); }},
      {"kill-parent", [] { kill(getppid(), SIGKILL); }},
      {"limit-parent",
       [] {
         const rlimit nothing{};
         tell(prlimit(getppid(), RLIMIT_NOFILE, &nothing, nullptr) == 0);
       }},
      {"be-root", [] { tell(geteuid() == 0 || setuid(0) == 0); }},
      {"be-another-user", [] { tell(setgid(1) == 0 && setuid(1) == 0); }},
      {"make-namespace", [] { tell(unshare(CLONE_NEWUSER) == 0); }},
      {"descriptors",
       [] {
         for (int file = 0; file < 1024; ++file) {
           if (fcntl(file, F_GETFD) >= 0) std::printf("%d ", file);
         }
       }},
      {"leave-child",
       [] {
         if (fork() != 0) return static_cast<void>(usleep(30'000));
         setsid();
         setpgid(0, 0);
         if (fork() == 0) sleep_forever();
       }},
      {"sleep-with-child",
       [] {
         if (fork() == 0) create("started");
         sleep_forever();
       }},
  };
}

// Each flood is finite, so that a broken sandbox fails a test and not the machine.
Actions floods() {
  return {
      {"sleep", [] { usleep(number() * 1000); }},
      {"spin",
       [] {
         while (clock() < 20 * CLOCKS_PER_SEC) continue;
       }},
      {"print", [] { write_megabytes(number(), 64); }},
      {"reserve",
       [] {
         tell(mmap(nullptr, size_t{1} << 36, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED);
       }},
      {"memory",
       [] {
         touch_megabytes(number());
         sleep_forever();
       }},
      {"memory-in-children",
       [] {
         for (int i = 0; i < 2; ++i) fork();
         touch_megabytes(number());
         sleep_forever();
       }},
      {"big-file", [] { write_megabytes(create("big"), 64); }},
      {"many-megabytes",
       [] {
         for (int i = 0; i < 16; ++i) write_megabytes(create(std::to_string(i)), 1);
       }},
      {"unlinked-files",
       [] {
         for (int i = 0; i < 16; ++i) write_megabytes(memfd_create("hidden", 0), 1);
         sleep_forever();
       }},
      {"many-files",
       [] {
         for (int i = 0; i < 300; ++i)
           close(create(std::getenv("TMPDIR") + ("/" + std::to_string(i))));
       }},
      {"processes",
       [] {
         for (int i = 0; i < 8; ++i) fork();
         sleep_forever();
       }},
      {"threads",
       [] {
         for (int i = 0; i < 100; ++i) std::thread(sleep_forever).detach();
         sleep_forever();
       }},
      {"abort", [] { std::abort(); }},
  };
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return EXIT_FAILURE;
  if (argc > 2) argument = argv[2];
  Actions actions = attempts();
  actions.merge(floods());
  actions.at(argv[1])();
}
