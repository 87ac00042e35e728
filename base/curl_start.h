#pragma once

namespace nuthatch {

// Must come before a libcurl handle is made. Thread-safe, and does its work once. Throws if that fails.
void StartCurl();

}  // namespace nuthatch
