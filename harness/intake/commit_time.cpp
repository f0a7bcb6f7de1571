#include "intake/commit_time.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

namespace warpgrade::intake {

std::string last_commit_time(const fs::path& clone, const std::vector<std::string>& files) {
  const fs::path theirs = fs::absolute(clone / ".git");
  std::error_code ignored;
  if (!fs::is_regular_file(theirs / "HEAD", ignored) || fs::file_size(theirs / "HEAD") > 4096)
    return "";
  // A repository's own configuration can make git run programs, so git sees only its history.
  const TempDir ours;
  write_file(ours.path() / "HEAD", read_file(theirs / "HEAD"));
  for (const char* part : {"objects", "refs", "packed-refs", "shallow"}) {
    if (fs::exists(theirs / part, ignored)) fs::create_symlink(theirs / part, ours.path() / part);
  }
  std::vector<std::string> words{"timeout",
                                 "20",
                                 "git",
                                 "--git-dir=" + ours.path().string(),
                                 "--bare",
                                 "--literal-pathspecs",
                                 "log",
                                 "-1",
                                 "--no-show-signature",
                                 "--format=%cI",
                                 "HEAD",
                                 "--"};
  words.insert(words.end(), files.begin(), files.end());
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  const fs::path output = ours.path() / "output";
  posix_spawn_file_actions_t streams;
  ::posix_spawn_file_actions_init(&streams);
  ::posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT,
                                     0600);
  ::posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = ::posix_spawnp(&child, argv[0], &streams, nullptr, argv.data(), environ);
  ::posix_spawn_file_actions_destroy(&streams);
  if (status != 0 || ::waitpid(child, &status, 0) != child || status != 0) return "";
  return std::string(trim(read_file(output)));
}

}  // namespace warpgrade::intake
