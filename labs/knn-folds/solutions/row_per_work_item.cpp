// Each work-item classifies one row, keeping its k nearest neighbours sorted in private memory.

#include "knn_support.h"

const char* kSource = R"(
__kernel void classify(__global const int* rows, int count, int k, __global int* predictions) {
  const int row = get_global_id(0);
  if (row >= count) return;
  int fold = 0;
  while (row >= (fold + 1) * count / 5) ++fold;

  int distances[15], labels[15], kept = 0;
  for (int other = 0; other < count; ++other) {
    if (other >= fold * count / 5 && other < (fold + 1) * count / 5) continue;
    int distance = 0;
    for (int i = 0; i < 20; ++i) {
      const int difference = rows[row * 21 + i] - rows[other * 21 + i];
      distance += difference * difference;
    }
    if (kept == k && distance >= distances[k - 1]) continue;
    int slot = kept < k ? kept++ : k - 1;
    for (; slot > 0 && distances[slot - 1] > distance; --slot) {
      distances[slot] = distances[slot - 1];
      labels[slot] = labels[slot - 1];
    }
    distances[slot] = distance;
    labels[slot] = rows[other * 21 + 20];
  }

  int votes[10] = {0}, winner = 0;
  for (int i = 0; i < k; ++i) ++votes[labels[i]];
  for (int label = 1; label < 10; ++label) {
    if (votes[label] > votes[winner]) winner = label;
  }
  predictions[row] = winner;
}
)";

Row rows[kMostRows];
int predictions[kMostRows];

int main() {
  unsigned state;
  int k;
  read_settings(&state, &k);
  const int count = read_rows(rows);
  for (int i = count - 1; i >= 1; --i) {
    state = state * 1664525 + 1013904223;
    const unsigned j = (state >> 8) % (i + 1);
    const Row moved = rows[i];
    rows[i] = rows[j];
    rows[j] = moved;
  }

  const Device device = open_device(kSource, "classify");
  cl_mem input = make_buffer(device, count * sizeof(Row), rows);
  cl_mem output = make_buffer(device, count * sizeof(int), NULL);
  clSetKernelArg(device.kernel, 0, sizeof(cl_mem), &input);
  clSetKernelArg(device.kernel, 1, sizeof count, &count);
  clSetKernelArg(device.kernel, 2, sizeof k, &k);
  clSetKernelArg(device.kernel, 3, sizeof(cl_mem), &output);
  const size_t group = 16;
  const size_t items = (count + group - 1) / group * group;
  check(clEnqueueNDRangeKernel(device.queue, device.kernel, 1, NULL, &items, &group, 0, NULL, NULL),
        "clEnqueueNDRangeKernel");
  check(clEnqueueReadBuffer(device.queue, output, CL_TRUE, 0, count * sizeof(int), predictions, 0,
                            NULL, NULL),
        "clEnqueueReadBuffer");
  write_results(rows, predictions, count);
}
