#pragma once

// The cases of a program that support/fault_cases.h runs, by name.
// clang-format off

#include <map>
#include <string>

std::map<std::string, void (*)(bool)> cases;

#define CASE(name) \
  void name(bool); \
  const bool name##_added = (cases[#name] = name); \
  void name(bool faulty)
