#pragma once

#include "deploy/placing/deployer.h"
#include "deploy/placing/source.h"

namespace nuthatch::deploy {

struct DeployPlan {
  Source source;
  rpc::Deployment deployment;  // Its members are in the order of the nodes.
  std::string description;     // Whole lines.
};

// What to deploy where. `of_index` is the source of the request's index, if it has one.
DeployPlan MakePlan(rpc::NodeLinks& links, const DeployRequest& request, std::optional<Source> of_index,
                    const std::vector<rpc::NodeReport>& nodes);

}  // namespace nuthatch::deploy
