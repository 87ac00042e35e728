#pragma once

#include "deploy/front/http.h"
#include "rpc/broker/backend.h"

namespace nuthatch::deploy {

// With `must_be_whole`, the status is 503 unless every shard can be searched.
HttpResponse HealthOf(const rpc::ClusterView& view, bool must_be_whole);

// In Prometheus's text format. Nodes' addresses are left out, as anyone may read it.
std::string ClusterMetrics(const rpc::ClusterView& view);

}  // namespace nuthatch::deploy
