/* A stopwatch in milliseconds, under the names of NVIDIA's samples. */
#pragma once

#include <sys/time.h>
#include <time.h>

class StopWatchInterface {
 public:
  StopWatchInterface() : since_(0), total_(0), laps_(0), running_(false) {}

  void start() {
    since_ = now();
    running_ = true;
  }
  void stop() {
    total_ += running_ ? now() - since_ : 0;
    running_ = false;
    ++laps_;
  }
  void reset() {
    since_ = now();
    total_ = 0;
    laps_ = 0;
  }
  float getTime() const { return (float)(total_ + (running_ ? now() - since_ : 0)); }
  float getAverageTime() const { return laps_ > 0 ? (float)(total_ / laps_) : 0; }

 private:
  static double now() {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
  }

  double since_, total_;
  int laps_;
  bool running_;
};
typedef StopWatchInterface StopWatchLinux;
typedef StopWatchInterface StopWatchWin;

inline bool sdkCreateTimer(StopWatchInterface** timer) { return (*timer = new StopWatchInterface); }
inline bool sdkDeleteTimer(StopWatchInterface** timer) {
  delete *timer;
  *timer = 0;
  return true;
}
inline bool sdkStartTimer(StopWatchInterface** timer) {
  return *timer ? (*timer)->start(), true : true;
}
inline bool sdkStopTimer(StopWatchInterface** timer) {
  return *timer ? (*timer)->stop(), true : true;
}
inline bool sdkResetTimer(StopWatchInterface** timer) {
  return *timer ? (*timer)->reset(), true : true;
}
inline float sdkGetTimerValue(StopWatchInterface** timer) {
  return *timer ? (*timer)->getTime() : 0;
}
inline float sdkGetAverageTimerValue(StopWatchInterface** timer) {
  return *timer ? (*timer)->getAverageTime() : 0;
}
