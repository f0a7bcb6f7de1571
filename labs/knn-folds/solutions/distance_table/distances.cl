// One cell for each pair of a row of the fold and any row.
__kernel void distances(__global const int* rows, int first, __global int* table) {
  const int other = get_global_id(0);
  const int row = get_global_id(1);
  int sum = 0;
  for (int i = 0; i < 20; ++i) {
    const int difference = rows[(first + row) * 21 + i] - rows[other * 21 + i];
    sum += difference * difference;
  }
  table[row * get_global_size(0) + other] = sum;
}
