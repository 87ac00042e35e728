#include "rpc/broker/search_service.h"

#include "rpc/client/search_wire.h"
#include "rpc/transport/refusals.h"

namespace nuthatch::rpc {
namespace {

class BackendService final : public Cancellable<wire::SearchService> {
 public:
  BackendService(Backend& backend, WorkQueue& queue) : backend_(backend), queue_(queue) {}

 private:
  kj::Promise<void> search(SearchContext context) override {
    auto work = [&backend = backend_, request = ReadRequest(context.getParams().getRequest())] {
      return backend.Search(request);
    };
    return AnswerOrRefuse(queue_, context, std::move(work),
                          [](const Results& results, auto out) { WriteResults(results, out.initResults()); });
  }

  kj::Promise<void> complete(CompleteContext context) override {
    const auto in = context.getParams();
    auto work = [&backend = backend_, text = StringOf(in.getText()), count = in.getCount()] {
      return backend.Complete(text, count);
    };
    return AnswerOrRefuse(queue_, context, std::move(work),
                          [](const std::vector<std::string>& texts, auto out) {
                            WriteTexts(texts, out.initCompletions(texts.size()));
                          });
  }

  Backend& backend_;
  WorkQueue& queue_;
};

class SearchGateService final : public wire::SearchGate::Server {
 public:
  SearchGateService(std::shared_ptr<TokenCheck> check, Backend& backend, WorkQueue& queue)
      : check_(std::move(check)), backend_(backend), queue_(queue) {}

 private:
  kj::Promise<void> open(OpenContext context) override {
    check_->Admit(StringOf(context.getParams().getToken()));
    context.getResults().setService(kj::heap<BackendService>(backend_, queue_));
    return kj::READY_NOW;
  }

  std::shared_ptr<TokenCheck> check_;
  Backend& backend_;
  WorkQueue& queue_;
};

}  // namespace

kj::Promise<void> ServeSearchRpc(kj::AsyncIoStream& stream, kj::Timer& timer, TokenCheck check,
                                 Backend& backend, WorkQueue& queue) {
  return ServeRpc(stream, timer, std::move(check), [&](std::shared_ptr<TokenCheck> held) {
    return capnp::Capability::Client(kj::heap<SearchGateService>(std::move(held), backend, queue));
  });
}

}  // namespace nuthatch::rpc
