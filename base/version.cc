#include "base/version.h"

namespace nuthatch {

std::string_view Version() { return NUTHATCH_VERSION; }

}  // namespace nuthatch
