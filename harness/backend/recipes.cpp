#include "backend/recipes.h"

#include <algorithm>
#include <array>

namespace warpgrade::backend {

compile::Build build(const compile::Request& request) {
  const std::array recipes{&kVirtualRecipe, &kNvidiaRecipe, &kOpenClRecipe,
                           &compile::kTrustedRecipe};
  return compile::build(request,
                        **std::ranges::find(recipes, request.target, &compile::Recipe::target));
}

}  // namespace warpgrade::backend
