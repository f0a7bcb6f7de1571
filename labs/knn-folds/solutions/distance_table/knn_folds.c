// In C, with the kernel in a file. The device fills a table of distances for one fold at a time,
// and the host picks the neighbours.

#include <limits.h>

#include "knn_support.h"

static Row rows[kMostRows];
static int predictions[kMostRows];

static void shuffle(int count, unsigned state) {
  for (int i = count - 1; i >= 1; --i) {
    state = state * 1664525 + 1013904223;
    const unsigned j = (state >> 8) % (i + 1);
    const Row moved = rows[i];
    rows[i] = rows[j];
    rows[j] = moved;
  }
}

/// Takes the nearest row k times. A row that has voted, or may not, is infinitely far.
static int vote(int* distances, int count, int k) {
  int votes[kMostLabels] = {0};
  for (int turn = 0; turn < k; ++turn) {
    int nearest = 0;
    for (int other = 1; other < count; ++other) {
      if (distances[other] < distances[nearest]) nearest = other;
    }
    distances[nearest] = INT_MAX;
    ++votes[rows[nearest].label];
  }
  int winner = 0;
  for (int label = 1; label < kMostLabels; ++label) {
    if (votes[label] > votes[winner]) winner = label;
  }
  return winner;
}

int main(void) {
  static char source[4096];
  FILE* file = open_file("distances.cl", "r");
  if (fread(source, 1, sizeof source - 1, file) == 0) return 1;
  fclose(file);

  unsigned seed;
  int k;
  read_settings(&seed, &k);
  const int count = read_rows(rows);
  shuffle(count, seed);

  const Device device = open_device(source, "distances");
  const size_t most_bytes = (size_t)(count / kFolds + 1) * count * sizeof(int);
  int* table = (int*)malloc(most_bytes);
  cl_mem input = make_buffer(device, count * sizeof(Row), rows);
  cl_mem output = make_buffer(device, most_bytes, NULL);
  clSetKernelArg(device.kernel, 0, sizeof(cl_mem), &input);
  clSetKernelArg(device.kernel, 2, sizeof(cl_mem), &output);

  for (int fold = 0; fold < kFolds; ++fold) {
    const int first = fold * count / kFolds;
    const int end = (fold + 1) * count / kFolds;
    const size_t items[2] = {count, end - first};
    const size_t group[2] = {1, 1};
    clSetKernelArg(device.kernel, 1, sizeof first, &first);
    check(clEnqueueNDRangeKernel(device.queue, device.kernel, 2, NULL, items, group, 0, NULL, NULL),
          "clEnqueueNDRangeKernel");
    check(clEnqueueReadBuffer(device.queue, output, CL_TRUE, 0, items[0] * items[1] * sizeof(int),
                              table, 0, NULL, NULL),
          "clEnqueueReadBuffer");
    for (int row = first; row < end; ++row) {
      int* distances = table + (size_t)(row - first) * count;
      for (int other = first; other < end; ++other) distances[other] = INT_MAX;
      predictions[row] = vote(distances, count, k);
    }
  }
  write_results(rows, predictions, count);
  free(table);
  return 0;
}
