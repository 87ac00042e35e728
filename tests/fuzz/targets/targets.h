#pragma once

#include <map>
#include <string>
#include <string_view>

// Each target gives any bytes to one parser. An Error is a proper refusal; any other exception, a crash or a
// broken promise is a fault.

namespace nuthatch::fuzz {

using Target = void (*)(std::string_view);

// Throws an Error if there is none of that name.
Target FindTarget(std::string_view name);
void RunTarget(Target target, std::string_view bytes);

// Ends the process unless the promise holds.
void Require(bool holds, std::string_view promise);

// Writes a file in a folder that lasts as long as the process, and returns its path.
std::string ScratchFile(std::string_view name, std::string_view bytes);

// Splits an input that stands for several files, each of which starts with "\n==> NAME\n".
std::map<std::string, std::string_view> UnpackFiles(std::string_view bytes);

void FuzzArchive(std::string_view bytes);
void FuzzConfig(std::string_view bytes);
void FuzzQuery(std::string_view bytes);
void FuzzRecords(std::string_view bytes);
void FuzzRobots(std::string_view bytes);
void FuzzSequence(std::string_view bytes);
void FuzzShard(std::string_view bytes);
void FuzzSitemap(std::string_view bytes);
void FuzzUrl(std::string_view bytes);

}  // namespace nuthatch::fuzz
