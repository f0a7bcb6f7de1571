#pragma once

#include <string>

namespace warpgrade::test {

/// A program that is both CUDA and plain C++ (see programs/generated.h), with a race-free kernel
/// for each seed in [first, end). A seed gives the same kernel in any program, on any machine.
std::string generate_program(unsigned first, unsigned end);

}  // namespace warpgrade::test
