#pragma once

// The expressions of generated kernels. In a rule, $ and a type's code stand for an expression of
// that type, $n for a small number and $k for any. No rule has undefined behaviour or an effect,
// and each float operation is exactly rounded.

#include <string_view>
#include <vector>

namespace warpgrade::test {

using Rules = std::vector<std::string_view>;

struct ValueType {
  char code;
  std::string_view name;
  unsigned bytes;
  std::string_view fields;  ///< pairs of a member's name and its type's code
  Rules leaves;
  Rules rules;
};

// clang-format off
inline const std::vector<ValueType> kValueTypes{
    {'u', "unsigned", 4, "", {"tid", "tid", "block", "(tid + $n)", "$k", "(tid * $k >> 7)"},
     {"($u + $u)", "($u - $u)", "($u * $u)", "($u * $u + $u)", "($u ^ $u)", "($u & $u)",
      "($u | $u)", "(~$u)", "($u << $u % 32)", "($u >> $u % 32)", "($u >> $n)", "($u / ($u | 1))",
      "($u % ($u | 1))", "($u / ($n + 1))", "min($u, $u)", "__umulhi($u, $u)",
      "(unsigned)__popc($u)", "(unsigned)__clz($u)", "(unsigned)$i", "(unsigned)$i", "(unsigned)$w",
      "(unsigned)($w >> 32)", "(unsigned)$h", "(unsigned)$s", "(unsigned)$b", "(unsigned)$y",
      "(unsigned)$c", "(unsigned)fabsf(tame($f))", "fold($f)", "($c ? $u : $u)"}},
    {'i', "int", 4, "", {"((int)tid - 17)", "(int)$k"},
     {"(int)$u", "($i >> $u % 32)", "($i / ((int)$h + 1))", "($i % (-2 - (int)$b))",
      "($i / (int)($n + 1))", "max($i, $i)", "($s * $y)", "abs($i | 1)", "(int)tame($f)",
      "(int)floorf(tame($f))", "(int)tame($d)"}},
    {'w', "wide", 8, "", {"(tid * 0x9e3779b97f4a7c15ull)", "((wide)$k << 29)"},
     {"($w + $w)", "($w - $w)", "($w * $w)", "($w ^ $w)", "($w << $u % 64)", "($w >> $u % 64)",
      "(wide)((long long)$w >> $u % 64)", "($w / ($u | 1))", "($w % ($w | 1))", "(wide)$i",
      "((wide)$u * $u)", "(wide)((long long)$i * $i)", "__umul64hi($w, $w)", "max($w, $w)",
      "(wide)(long long)tame($d)", "($c ? $w : $w)"}},
    {'h', "unsigned short", 2, "", {"(unsigned short)(tid * $k)"},
     {"(unsigned short)$u", "(unsigned short)($h + $h)", "(unsigned short)($h / ($h | 1))"}},
    {'s', "short", 2, "", {"(short)(tid * $k)"},
     {"(short)$u", "(short)($s * $s)", "(short)($s >> $n % 16)", "(short)$y"}},
    {'b', "uchar", 1, "", {"(uchar)(tid * $k)"}, {"(uchar)$u", "(uchar)($b + $b)"}},
    {'y', "signed char", 1, "", {"(signed char)(tid * $k)"},
     {"(signed char)$u", "(signed char)($y / 3)"}},
    {'f', "float", 4, "", {"(float)tid", "($n - 7.3f)"},
     {"($f + $f)", "($f - $f)", "times(tame($f), $f)", "fmaf(tame($f), $f, $f)",
      "($f / (fabsf($f) + 1.5f))", "sqrtf(fabsf($f))", "fminf($f, fabsf($f) + 1)", "rintf($f)",
      "(float)$i", "(float)$u", "(float)$s", "(float)$w", "(float)tame($d)", "($c ? $f : $f)"}},
    {'d', "double", 8, "", {"(double)tid", "($n - 3.7)"},
     {"($d + $d)", "($d - $d)", "times($d, $d)", "fma($d, $d, $d)", "($d / (fabs($d) + 1.5))",
      "sqrt(fabs($d))", "(double)$f", "(double)$i", "(double)$u", "(double)(long long)$w",
      "($c ? $d : $d)"}},
    {'F', "float4", 16, "xfyfzfwf", {"make_float4(tid, 8, $n, -1)"},
     {"make_float4($f, $f, $f, $f)", "($c ? $F : $F)"}},
    {'G', "float2", 8, "xfyf", {"make_float2($n, tid)"}, {"make_float2($f, $f)"}},
    {'D', "double2", 16, "xdyd", {"make_double2(tid, $n)"}, {"make_double2($d, $d)"}},
    {'U', "uint4", 16, "xuyuzuwu", {"make_uint4(tid, $k, block, tid * $k)"},
     {"make_uint4($u, $u, $u, $u)"}},
    {'V', "uint2", 8, "xuyu", {"make_uint2($k, tid)"}, {"make_uint2($u, $u)", "($c ? $V : $V)"}},
    {'S', "short2", 4, "xsys", {"make_short2(tid, -3)"}, {"make_short2($s, $s)"}},
    {'B', "uchar4", 4, "xbybzbwb", {"make_uchar4(tid, 200, $n, 1)"},
     {"make_uchar4($b, $b, $b, $b)"}},
    {'R', "Record", 16, "ffhhssww", {"(Record{1.25f, 9, (short)tid, $k})"},
     {"(Record{$f, $h, $s, $w})"}},
};

inline const ValueType kCondition{
    'c', "bool", 1, "",
    {"(tid < $n)", "(tid % 32 < 4)", "(tid % 32 >= $n)", "(tid % 2 == 0)", "(tid / 32 == 1)",
     "(tid != $n)", "(block != 1)", "(tid * $k >> 31 != 0)"},
    {"($u < $u)", "($u % 3 == 0)", "(($u & 4) != 0)", "($i <= $i)", "($w > $w)", "($s < $y)",
     "($f < $f)", "(!($d >= $d))", "($c && $c)", "($c || $c)", "($c != $c)"}};

/// Mostly the regular ways in which real kernels index, since the engine has short cuts for them.
inline const Rules kIndices{
    "tid", "(tid + $n)", "(block * 32 + tid + $n)", "(tid * $n)", "(999 - tid)", "(tid / 16 + $n)",
    "(tid % 16 + $n * 16)", "(tid / 8 * 24 + tid % 8)", "(block + $n)", "(tid ^ $n)",
    "(tid + $u % 2)", "$u"};
// clang-format on

/// Each gives every thread of a block a different number below `threads`.
inline const Rules kPermutations{"tid", "tid", "(threads - 1 - tid)", "((tid + $n) % threads)"};

}  // namespace warpgrade::test
