#include "mapreduce/hadoop/bundle.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/directory.h"

namespace nuthatch::hadoop {
namespace {

int AddLoadedFile(dl_phdr_info* loaded, size_t /*size*/, void* files) {
  const std::string path = loaded->dlpi_name;
  if (!path.contains('/')) return 0;  // The program itself, or the kernel's library.
  const bool is_loader = loaded->dlpi_addr == getauxval(AT_BASE);
  static_cast<std::vector<Bundle::File>*>(files)->push_back(
      {is_loader ? "loader" : "lib/" + BaseName(path), path});
  return 0;
}

}  // namespace

Bundle Bundle::OfThisProgram() {
  dlopen(NUTHATCH_LATE_LIBRARY, RTLD_LAZY);  // Tasks load it when they need it.
  // Through /proc, it is this very program even after an upgrade has replaced the file.
  Bundle bundle{{{"nutch", fmt::format("/proc/{}/exe", getpid())}}};
  dl_iterate_phdr(AddLoadedFile, &bundle.files);
  std::string identity;
  for (const auto& [name, path] : bundle.files) {
    const FileFacts facts = Examine(path).value_or(FileFacts{});
    identity += fmt::format("{} {} {} {}\n", name, facts.id, facts.size, facts.modified_nanos);
  }
  bundle.key = fmt::format("{:016x}", std::hash<std::string>()(identity));
  return bundle;
}

}  // namespace nuthatch::hadoop
