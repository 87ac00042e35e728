#pragma once

#include <string>

// A head start is a segment that takes the last pages of one round's list while that round is committed. It
// gets its own list once the crawldb has taken that round in.

namespace nuthatch {

class Scope;

// Adds a segment with an empty list after `segment`, and returns its path.
std::string BeginHeadStart(const std::string& segment, const Scope& scope);

// Whether the rest of the segment's list has gone to a head start, so that it lacks only its commit.
bool HasGivenHeadStart(const std::string& segment);

// For when `segment` is committed.
void ForgetHeadStart(const std::string& segment);

// Both take from the segment `generated`. The list may be moved while the head start is being fetched.
void GiveScopeToHeadStart(const std::string& generated, const std::string& head_start);
void GiveListToHeadStart(const std::string& generated, const std::string& head_start);

}  // namespace nuthatch
