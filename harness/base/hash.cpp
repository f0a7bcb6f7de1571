#include "base/hash.h"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <array>

#include "base/error.h"

namespace warpgrade {

Hasher::Hasher() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (!context_ || EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) != 1) {
    throw GraderFailure("OpenSSL offers no SHA-256");
  }
}

Hasher& Hasher::add(std::string_view part) {
  const std::string length = fmt::format("{}:", part.size());
  EVP_DigestUpdate(context_.get(), length.data(), length.size());
  EVP_DigestUpdate(context_.get(), part.data(), part.size());
  return *this;
}

std::string Hasher::hex() const {
  const Hasher copy;
  EVP_MD_CTX_copy_ex(copy.context_.get(), context_.get());
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(copy.context_.get(), digest.data(), nullptr);
  std::string text;
  for (const unsigned char byte : digest) text += fmt::format("{:02x}", byte);
  return text;
}

}  // namespace warpgrade
