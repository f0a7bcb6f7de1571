/* OpenMP with one thread. The virtual GPU's build ignores OpenMP's pragmas, so that a program gives
   the same result on every run. */
#pragma once

#include <sys/time.h>

typedef int omp_lock_t;
typedef int omp_nest_lock_t;
typedef enum omp_sched_t {
  omp_sched_static = 1,
  omp_sched_dynamic,
  omp_sched_guided,
  omp_sched_auto
} omp_sched_t;

static inline int omp_get_thread_num(void) { return 0; }
static inline int omp_get_num_threads(void) { return 1; }
static inline int omp_get_max_threads(void) { return 1; }
static inline int omp_get_num_procs(void) { return 1; }
static inline int omp_in_parallel(void) { return 0; }
static inline void omp_set_num_threads(int count) { (void)count; }
static inline void omp_set_dynamic(int enabled) { (void)enabled; }
static inline void omp_set_nested(int enabled) { (void)enabled; }
static inline void omp_init_lock(omp_lock_t* lock) { *lock = 0; }
static inline void omp_destroy_lock(omp_lock_t* lock) { *lock = 0; }
static inline void omp_set_lock(omp_lock_t* lock) { *lock = 1; }
static inline void omp_unset_lock(omp_lock_t* lock) { *lock = 0; }
static inline int omp_test_lock(omp_lock_t* lock) { return *lock == 0 && ++*lock; }
static inline void omp_init_nest_lock(omp_nest_lock_t* lock) { *lock = 0; }
static inline void omp_destroy_nest_lock(omp_nest_lock_t* lock) { *lock = 0; }
static inline void omp_set_nest_lock(omp_nest_lock_t* lock) { ++*lock; }
static inline void omp_unset_nest_lock(omp_nest_lock_t* lock) { --*lock; }
static inline int omp_get_dynamic(void) { return 0; }
static inline int omp_get_nested(void) { return 0; }
static inline int omp_get_level(void) { return 0; }
static inline int omp_get_thread_limit(void) { return 1; }
static inline int omp_get_num_devices(void) { return 0; }
static inline void omp_set_max_active_levels(int levels) { (void)levels; }
static inline void omp_set_schedule(omp_sched_t kind, int chunk) { (void)kind, (void)chunk; }
static inline double omp_get_wtick(void) { return 1e-6; }

static inline double omp_get_wtime(void) {
  struct timeval now;
  gettimeofday(&now, 0);
  return now.tv_sec + now.tv_usec * 1e-6;
}
