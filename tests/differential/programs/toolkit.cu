// The toolkit's libraries, textures, tensor cores and graphs. With the argument `refusals`, it
// makes wrong calls instead, and shows their codes. Any other argument names a fault in
// toolkit/faults.h.

#include <nvtx3/nvToolsExt.h>

#include "toolkit/blas.h"
#include "toolkit/faults.h"
#include "toolkit/fourier_and_sparse.h"
#include "toolkit/graphs.h"
#include "toolkit/random.h"
#include "toolkit/tensor_cores.h"
#include "toolkit/textures.h"

int main(int argc, char** argv) {
  const bool refusals = argc > 1 && strcmp(argv[1], "refusals") == 0;
  if (argc > 1 && !refusals) return make_mistake(argv[1]), 0;
  nvtxRangePushA("everything");
  blas(refusals);
  random_numbers(refusals);
  fourier(refusals);
  sparse(refusals);
  textures(refusals);
  if (!refusals) tensor_cores();
  graphs(refusals);
  nvtxRangePop();
  STATUS(cudaDeviceSynchronize());
}
