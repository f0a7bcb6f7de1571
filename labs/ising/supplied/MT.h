/* The 32-bit Mersenne Twister, MT19937 (Matsumoto and Nishimura, 1998), for host code in C or C++.
 * Every source file of a program shares the one stream. */

#ifndef MT_H
#define MT_H

#include <stdint.h>

enum { MT_WORDS = 624, MT_MIDDLE = 397 };

struct mt_stream {
  uint32_t words[MT_WORDS];
  int next;
  int seeded;
};

/* Weak, so that the linker keeps one copy however many files include this. */
#ifdef _MSC_VER
__declspec(selectany) struct mt_stream mt_shared_stream = {{0}, 0, 0};
#else
__attribute__((weak)) struct mt_stream mt_shared_stream = {{0}, 0, 0};
#endif

/* Starts the stream from the low 32 bits of seed. */
static inline void init_genrand(unsigned long seed) {
  uint32_t word = (uint32_t)seed;
  for (uint32_t i = 0; i < MT_WORDS; ++i) {
    mt_shared_stream.words[i] = word;
    word = 1812433253u * (word ^ (word >> 30)) + i + 1;
  }
  mt_shared_stream.next = 0;
  mt_shared_stream.seeded = 1;
}

/* A whole number from 0 to 2^32 - 1. */
static inline unsigned long genrand_int32(void) {
  if (!mt_shared_stream.seeded) init_genrand(5489);
  uint32_t* words = mt_shared_stream.words;
  const int here = mt_shared_stream.next;
  const int after = (here + 1) % MT_WORDS;
  mt_shared_stream.next = after;

  /* The recurrence replaces the oldest word, and tempering evens out its bits. */
  const uint32_t joined = (words[here] & 0x80000000u) | (words[after] & 0x7fffffffu);
  words[here] = words[(here + MT_MIDDLE) % MT_WORDS] ^ (joined >> 1) ^ (joined % 2 * 0x9908b0dfu);
  uint32_t value = words[here];
  value ^= value >> 11;
  value ^= (value << 7) & 0x9d2c5680u;
  value ^= (value << 15) & 0xefc60000u;
  return value ^ (value >> 18);
}

/* A number from 0 to 1, both included. It uses one draw. */
static inline double genrand_real1(void) { return (double)genrand_int32() / 4294967295.0; }

#endif
