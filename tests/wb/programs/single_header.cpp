// Inverts an image and scales it by a file's first value, in the single header's style.

#undef NDEBUG  // a release build would leave wbAssert out

#include "wb.h"

int main(int argc, char** argv) {
  wbArg_t args = wbArg_read(argc, argv);
  wbAssert(args.argc == 4, "needs " << 3 << " files");
  wbImage_t input = wbImport(wbArg_getInputFile(args, 0));
  int length;
  float* scale = wbImport(wbArg_getInputFile(args, 1), &length);

  wbImage_t output(input.width, input.height, input.channels);
  std::list<float> samples(input.data, input.data + input.width * input.height * input.channels);
  std::transform(samples.begin(), samples.end(), output.data,
                 [&](float sample) { return (1 - sample) * scale[0]; });

  wbSolution(args, output);
  wbImage_delete(input);
  wbImage_delete(output);
  free(scale);
}
