#include <fmt/core.h>

#include "base/directory.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/strings.h"
#include "cli/check/repair.h"
#include "cli/check/verify.h"
#include "cli/commands.h"

namespace nuthatch {
namespace {

std::vector<std::vector<Flaw>> VerifyStores(const std::vector<Store>& stores) {
  std::vector<std::vector<Flaw>> flaws(stores.size());
  Progress progress("check", "directories", stores.size());
  ParallelFor(stores.size(), [&](size_t i) {
    flaws[i] = VerifyStore(stores[i]);
    progress.Add(1);
  });
  return flaws;
}

// Returns whether the store is then sound.
bool TryRepair(const Store& store, const std::vector<Flaw>& flaws, const Config& config) {
  try {
    RepairStore(store, flaws, config);
  } catch (const Error& error) {
    fmt::print("Not repaired: {}\n", Printable(error.what()));
    return false;
  }
  const std::vector<Flaw> left = VerifyStore(store);
  for (const Flaw& flaw : left) fmt::print("Not repaired: {}\n", Printable(flaw.message));
  return left.empty();
}

int RunCheck(Arguments& arguments, Config& config) {
  const bool repairs = arguments.Flag("repair");
  std::string path = arguments.Rest({"DIRECTORY"})[0];
  RequireDirectory(path, "crawl or index");
  std::optional<DirectoryLock> crawl_lock;
  if (repairs) path = AbsolutePath(path);  // A repair works beside its store, whose parent must be known.
  const std::vector<Store> stores = FindStores(path);
  if (stores.empty()) throw Error(fmt::format("no crawl, segment, database or index at {}", path));
  if (repairs && stores[0].path != path) crawl_lock.emplace(path);

  const std::vector<std::vector<Flaw>> flaws = VerifyStores(stores);
  int64_t damaged = 0;
  int64_t repaired = 0;
  for (size_t i = 0; i < stores.size(); ++i) {
    if (flaws[i].empty()) continue;
    for (const Flaw& flaw : flaws[i]) fmt::print("Damaged: {}\n", Printable(flaw.message));
    ++(repairs && TryRepair(stores[i], flaws[i], config) ? repaired : damaged);
  }
  fmt::print("Checked {} director{}: {}{}\n", WithCommas(static_cast<int64_t>(stores.size())),
             stores.size() == 1 ? "y" : "ies", repaired > 0 ? fmt::format("{} repaired, ", repaired) : "",
             damaged == 0
                 ? "all sound"
                 : fmt::format("{} damaged{}", damaged, repairs ? "" : "; -repair mends what it can"));
  return damaged == 0 ? 0 : 1;
}

}  // namespace

Command CheckCommand() {
  return {"check", "find damage in a crawl or an index, and repair it",
          "nutch check (CRAWL_DIR | INDEX | SEGMENT | CRAWLDB | LINKDB) [-repair]", RunCheck};
}

}  // namespace nuthatch
