#include "vgpu/device/isa/sampling.h"

#include <algorithm>
#include <cmath>

#include "vgpu/device/isa/rounding.h"

namespace warpgrade::vgpu {
namespace {

/// The hardware keeps a position between two texels to eight bits.
constexpr int kTexelSteps = 256;

using Position = std::array<float, 3>;

/// The hardware samples a line as the top edge of a plane, which shows only beside a border.
int axes_of(const Texture& texture, Fetch::Shape shape) {
  if (shape == Fetch::Shape::volume) return 3;
  return shape <= Fetch::Shape::line && texture.edges[1] != Texture::Edge::border ? 1 : 2;
}

/// Turns a direction into a place on one of a cube's six faces, and returns that face.
int32_t project_on_cube(Position& at) {
  const auto [x, y, z] = at;
  const float most = std::max({std::abs(x), std::abs(y), std::abs(z)});
  const int face = most == std::abs(z)   ? 4 + static_cast<int>(z < 0)
                   : most == std::abs(y) ? 2 + static_cast<int>(y < 0)
                                         : static_cast<int>(x < 0);
  at = {(std::array{-z, z, x, x, x, -x}[face] / most + 1) / 2,
        (std::array{-y, -y, z, -z, -y, -y}[face] / most + 1) / 2, 0};
  return face;
}

/// Nothing for the border. Only normalised coordinates wrap or mirror.
std::optional<int64_t> texel_index(const Texture& texture, int axis, int64_t index) {
  const int64_t size = texture.size[axis];
  if (index >= 0 && index < size) return index;
  const Texture::Edge edge = texture.edges[axis];
  if (edge == Texture::Edge::border) return std::nullopt;
  if (edge == Texture::Edge::clamp || texture.normalises_coordinates == 0)
    return std::clamp<int64_t>(index, 0, size - 1);
  const int64_t turn = (index % (2 * size) + 2 * size) % (2 * size);
  return turn < size ? turn : edge == Texture::Edge::wrap ? turn - size : 2 * size - 1 - turn;
}

double in_texels(const Texture& texture, int axis, float coordinate) {
  const double scale = texture.normalises_coordinates != 0 ? texture.size[axis] : 1;
  return std::isnan(coordinate) ? 0 : std::clamp(coordinate * scale, -0x1p40, 0x1p40);
}

/// The hardware divides a whole of 256 along x, then z, then y, and rounds each share.
float weight_of(uint32_t tap, const std::array<int, 3>& beyond) {
  const int half = kTexelSteps / 2 - ((tap & 1) == 0 ? 1 : 0);
  int share = kTexelSteps;
  for (const int axis : {0, 2, 1}) {
    const int far = (share * beyond[axis] + half) / kTexelSteps;
    share = (tap >> axis & 1) != 0 ? far : share - far;
  }
  return static_cast<float>(share) / kTexelSteps;
}

bool gives_floats(const Texture& texture) {
  return texture.channel == Texture::Channel::real || texture.normalises_values != 0;
}

}  // namespace

bool is_sound(const Texture& texture) {
  const auto is_small_power = [](uint8_t n) { return n == 1 || n == 2 || n == 4; };
  return texture.mark == Texture::kMark && std::ranges::min(texture.size) > 0 &&
         is_small_power(texture.channel_bytes) && is_small_power(texture.channels);
}

uint32_t tap_count(const Texture& texture, Fetch::Shape shape) {
  const bool blends = texture.interpolates != 0 && shape != Fetch::Shape::element;
  return blends || shape == Fetch::Shape::gather ? 1 << axes_of(texture, shape) : 1;
}

Tap find_tap(const Texture& texture, const Fetch& fetch, uint32_t tap) {
  if (fetch.shape == Fetch::Shape::element) {
    const uint64_t index = fetch.coordinates[0];
    return {index < texture.size[0] ? texture.address + index * texture.texel_bytes() : 0};
  }
  auto at = std::bit_cast<Position>(fetch.coordinates);
  const int32_t layer = fetch.shape == Fetch::Shape::cube ? project_on_cube(at) : fetch.layer;
  std::array<int64_t, 3> texel{0, 0, std::min(static_cast<uint32_t>(layer), texture.size[2] - 1)};
  const bool blends = tap_count(texture, fetch.shape) > 1;
  std::array<int, 3> beyond{};
  bool is_border = false;
  for (int axis = 0; axis < axes_of(texture, fetch.shape); ++axis) {
    const double exact = in_texels(texture, axis, at[axis]);
    const double place =
        blends ? std::floor((exact - 0.5) * kTexelSteps + 0.5) / kTexelSteps : exact;
    const uint32_t side = tap >> axis & 1;
    beyond[axis] = static_cast<int>((place - std::floor(place)) * kTexelSteps);
    const std::optional<int64_t> index =
        texel_index(texture, axis, static_cast<int64_t>(std::floor(place)) + side);
    is_border |= !index;
    texel[axis] = index.value_or(0);
  }
  const float weight = blends && fetch.shape != Fetch::Shape::gather ? weight_of(tap, beyond) : 1;
  if (is_border || weight == 0) return {0, weight};
  return {texture.address + (texel[2] * texture.size[1] + texel[1]) * texture.pitch +
              texel[0] * texture.texel_bytes(),
          weight};
}

Channels unpack_texel(const Texture& texture, std::array<uint64_t, 2> bytes) {
  const bool is_signed = texture.channel == Texture::Channel::integer;
  const Type whole{is_signed ? Type::Family::integer : Type::Family::natural,
                   texture.channel_bytes};
  Channels channels{};
  for (int i = 0; i < texture.channels; ++i) {
    const int start = i * whole.bit_count();
    const uint64_t bits = extend(bytes[start / 64] >> start % 64, whole);
    channels[i] = bits;
    if (texture.channel == Texture::Channel::real && whole.bytes == 2) {
      channels[i] =
          std::bit_cast<uint32_t>(static_cast<float>(float_value(bits, {Type::Family::half, 2})));
    } else if (texture.channel != Texture::Channel::real && gives_floats(texture)) {
      const auto largest =
          static_cast<float>(low_bits(~0ULL, whole.bit_count() - (is_signed ? 1 : 0)));
      channels[i] = std::bit_cast<uint32_t>(
          std::max(static_cast<float>(static_cast<int64_t>(bits)) / largest, -1.0F));
    }
  }
  return channels;
}

Channels border_channels(const Texture& texture) {
  Channels channels{};
  for (int i = 0; i < texture.channels; ++i)
    channels[i] = std::bit_cast<uint32_t>(texture.border[i]);
  return channels;
}

}  // namespace warpgrade::vgpu
