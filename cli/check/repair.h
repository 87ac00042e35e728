#pragma once

#include <string>
#include <vector>

#include "base/config.h"
#include "cli/check/store.h"
#include "cli/check/verify_table.h"

namespace nuthatch {

// Mends what it can of those flaws under the store's lock, and prints a line for each step. Nothing is
// deleted: see Replacement. Throws if it cannot. The store's path must have a last name, unlike ".".
void RepairStore(const Store& store, const std::vector<Flaw>& flaws, const Config& config);

void RepairSegment(const std::string& segment, const std::vector<Flaw>& flaws, const Config& config);

// Whether the table has lost bytes, and has no flaw of another kind.
bool NeedsSalvage(const std::string& table, const std::vector<Flaw>& flaws);

// Whether the table is there and has no flaw.
bool IsSoundTable(const std::string& table);

}  // namespace nuthatch
