// Instructions that are not PTX. instrument_ir puts them where C++ leaves the outcome undefined,
// before the optimiser can make use of that.

#include "vgpu/device/core/observer.h"
#include "vgpu/device/isa/families.h"

namespace warpgrade::vgpu {
namespace {

void announce(const Instruction& instruction, Row*, Mask lanes, Context& context) {
  context.observer.on_undefined(context, instruction, lanes);
}

/// The first value of a variable that is declared without one.
void decode_unset(Decoding& d) {
  d.site().may_be_joined = d.take("part");
  const Type type = d.take_type();
  const Slot result = d.result(0, type);
  d.emit_move(result, d.draft().constant(type.width(), 0));
  d.site().undefined = Undefined::declaration;
  d.emit(announce, {result}, {result}).site = d.add_site();
}

/// A copy that counts as set whatever its source: the word around a bit-field.
void decode_known(Decoding& d) {
  const Type type = d.take_type();
  with_unsigned(type, [&]<class T>(T) {
    d.emit_vector([](T value) { return value; }, d.result(0, type), {d.source(1, type)})
        .dependence = Dependence::none;
  });
}

/// The index, and the length of the local array that it has left.
void decode_overrun(Decoding& d) {
  const Type type = d.take_type();
  d.site().undefined = Undefined::local_index;
  d.emit(announce, {}, {d.source(0, type), d.source(1, type)}).site = d.add_site();
}

/// Comes before each load and store of mma.h: its address, its stride in elements, an element's
/// bytes, how many elements lie side by side, and its layout.
void decode_matrix(Decoding& d) {
  d.site().undefined = Undefined::matrix_access;
  d.emit(announce, {},
         {d.source(0, kWideType), d.source(1, kWordType), d.source(2, kWordType),
          d.source(3, kWordType), d.source(4, kWordType)})
      .site = d.add_site();
}

/// Stands for the address of a local variable that its function returns.
void decode_dangling(Decoding& d) {
  d.emit_move(d.result(0, d.take_type()),
              d.draft().constant(Width::wide, dangling_address(d.add_site())));
}

template <class T>
void check_divisor(const Instruction& check, Row* rows, Mask lanes, Context& context) {
  const T* divisors = reinterpret_cast<const T*>(rows + check.sources[0]);
  Mask zero = 0;
  for (int lane = 0; lane < kWarpSize; ++lane) zero |= divisors[lane] == 0 ? kLaneBits[lane] : 0;
  if ((zero & lanes) != 0) context.observer.on_undefined(context, check, zero & lanes);
}

}  // namespace

Slot emit_divisor_check(Decoding& d, Slot divisor, Type type) {
  if (d.draft().registers[divisor].constant.value_or(0) != 0) return divisor;
  const Slot checked = d.temporary(type);
  d.emit_move(checked, divisor);
  d.site().undefined = Undefined::zero_divisor;
  d.emit(type.bytes == 8 ? check_divisor<uint64_t> : check_divisor<uint32_t>, {checked}, {checked})
      .site = d.add_site();
  return checked;
}

void add_undefined_opcodes(OpcodeTable& table) {
  table.insert({{"unset", decode_unset},
                {"known", decode_known},
                {"overrun", decode_overrun},
                {"matrix", decode_matrix},
                {"dangling", decode_dangling}});
}

}  // namespace warpgrade::vgpu
