// GLUT's window. Nobody sees it, and it is closed after a few frames. GLUT is for one thread.

#include <warpgrade/opengl.h>

#include <utility>
#include <vector>

#include "channel/writer.h"
#include "vgpu/client/entry.h"
#include "vgpu/client/findings.h"

namespace warpgrade::vgpu::host {
namespace {

/// Enough for a pair of buffers to change places, and back.
constexpr int kFramesShown = 3;
/// For an animation that draws in a loop of its own, and may never return to GLUT's.
constexpr int kMostSwaps = 30;
constexpr int kFrameMilliseconds = 20;

struct Window {
  int width = 300;
  int height = 300;
  int count = 0;
  int frame = 0;
  int swaps = 0;
  int on_close = GLUT_ACTION_EXIT;
  bool needs_display = true;
  bool is_leaving = false;
  void (*display)() = nullptr;
  void (*idle)() = nullptr;
  void (*close)() = nullptr;
  void (*reshape)(int, int) = nullptr;
  void (*visibility)(int) = nullptr;
  std::vector<std::pair<void (*)(int), int>> timers;
};

void show_frame(Window& window) {
  if (std::exchange(window.needs_display, false) && window.display != nullptr) window.display();
  for (const auto& [call, value] : std::exchange(window.timers, {})) call(value);
  if (window.idle != nullptr) window.idle();
}

/// Later frames or a key might have given the answer, so a lab cannot grade this run.
void report_closed_window(int frames) {
  const Entry entry;
  const std::string message = "the virtual GPU has no screen: the window was closed after " +
                              std::to_string(frames) + " frames, with no key or click";
  channel::send(channel::NamedRecord{channel::kWindowClosed, {{"message", message}}});
  report_here({.kind = Kind::unsupported, .message = message});
}

}  // namespace

extern "C" {

void glutInitWindowSize(int width, int height) {
  the<Window>().width = width;
  the<Window>().height = height;
}

int glutCreateWindow(const char* /*title*/) { return ++the<Window>().count; }
int glutGetWindow() { return the<Window>().count; }
void glutDestroyWindow(int /*window*/) { glutLeaveMainLoop(); }

int glutGet(GLenum what) {
  const Window& window = the<Window>();
  if (what == GLUT_ELAPSED_TIME) return (window.frame + 1) * kFrameMilliseconds;
  return what == GLUT_WINDOW_WIDTH || what == GLUT_SCREEN_WIDTH ? window.width : window.height;
}

void glutSetOption(GLenum what, int value) {
  if (what == GLUT_ACTION_ON_WINDOW_CLOSE) the<Window>().on_close = value;
}

void glutDisplayFunc(void (*call)()) { the<Window>().display = call; }
void glutIdleFunc(void (*call)()) { the<Window>().idle = call; }
void glutCloseFunc(void (*call)()) { the<Window>().close = call; }
void glutReshapeFunc(void (*call)(int, int)) { the<Window>().reshape = call; }
void glutVisibilityFunc(void (*call)(int)) { the<Window>().visibility = call; }
void glutPostRedisplay() { the<Window>().needs_display = true; }
void glutLeaveMainLoop() { the<Window>().is_leaving = true; }

void glutTimerFunc(unsigned /*milliseconds*/, void (*call)(int), int value) {
  the<Window>().timers.emplace_back(call, value);
}

void glutSwapBuffers() {
  if (++the<Window>().swaps != kMostSwaps) return;
  report_closed_window(kMostSwaps);
  std::exit(EXIT_SUCCESS);
}

void glutMainLoop() {
  Window& window = the<Window>();
  window.is_leaving = false;
  if (window.reshape != nullptr) window.reshape(window.width, window.height);
  if (window.visibility != nullptr) window.visibility(GLUT_VISIBLE);
  for (window.frame = 0; window.frame < kFramesShown && !window.is_leaving; ++window.frame)
    show_frame(window);
  if (!window.is_leaving) report_closed_window(kFramesShown);
  if (window.close != nullptr) window.close();
  if (window.on_close == GLUT_ACTION_EXIT) std::exit(EXIT_SUCCESS);
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
