// The kernel that logs/oclgrind.log is about. Its line numbers are part of the tests.
__kernel void k(__global int* a, __global int* u) {
  __local int s[8];
  int i = get_local_id(0);
  s[i] = i;
  a[i] = s[7 - i];
  a[9] = i;
  a[i + 10] = a[i + 100];
  if (u[i]) a[i] = 3;
  if (i < 4) barrier(CLK_LOCAL_MEM_FENCE);
  a[40 + i] = 1;
}
