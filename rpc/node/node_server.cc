#include "rpc/node/node_server.h"

#include "base/clock.h"
#include "base/config.h"
#include "base/parallel.h"
#include "rpc/client/search_wire.h"
#include "rpc/node/hdfs_origin.h"
#include "rpc/node/lease.h"
#include "rpc/node/node_store.h"
#include "rpc/node/question.h"
#include "rpc/transport/credentials.h"
#include "rpc/transport/listener.h"
#include "rpc/transport/refusals.h"

namespace nuthatch::rpc {
namespace {

struct NodeParts {
  NodeStore& store;
  Lease lease;
  WorkQueue searches;
  WorkQueue changes{1, 64};  // One thread, so changes are made in order.
  WorkQueue reads{2, 64};
  WorkQueue pulls{4, 4};  // Apart, so that one that waits for HDFS does not hold up the next deploy.
  int64_t loop_is_free_at = 0;
};

class LeaseHold final : public capnp::Capability::Server {
 public:
  LeaseHold(NodeParts& parts, uint64_t lease) : parts_(parts), lease_(lease) {}
  ~LeaseHold() {
    if (parts_.lease.End(lease_)) parts_.store.AbandonCopy();
  }

  DispatchCallResult dispatchCall(uint64_t interface_id, uint16_t,
                                  capnp::CallContext<capnp::AnyPointer, capnp::AnyPointer>) override {
    return internalUnimplemented("LeaseHold", interface_id);
  }

 private:
  NodeParts& parts_;
  uint64_t lease_;
};

ShardNumbers ReadShardNumbers(capnp::List<uint32_t>::Reader list) {
  return ReadEach(list, [](uint32_t number) { return number; });
}

class NodeService final : public Cancellable<wire::Node> {
 public:
  explicit NodeService(NodeParts& parts) : parts_(parts), store_(parts.store) {}

 private:
  kj::Promise<void> status(StatusContext context) override {
    store_.shelf().CloseRetired();
    context.getResults().setStatus(ToJson(store_.Status()));
    return kj::READY_NOW;
  }

  kj::Promise<void> ask(AskContext context) override {
    const wire::Question::Reader in = context.getParams().getQuestion();
    Question asked = ReadQuestion(in);
    ShardNumbers numbers = ReadShardNumbers(in.getShards());
    if (std::optional<Answer> answer = AnswerOnTheLoop(asked, numbers)) {
      WriteAnswer(asked.phase, std::move(*answer), context.getResults().initAnswer());
      return kj::READY_NOW;
    }
    auto work = [&store = store_, question = std::move(asked), shards = std::move(numbers)] {
      return AnswerQuestion(question, shards, store.shelf());
    };
    return AnswerOrRefuse(parts_.searches, context, std::move(work),
                          [phase = in.getPhase()](Answer answer, auto results) {
                            WriteAnswer(phase, std::move(answer), results.initAnswer());
                          });
  }

  // Handing a quick question to a worker and back takes longer than answering it. So the event loop answers
  // those itself, for up to half of its time: beyond that the node needs its other cores.
  std::optional<Answer> AnswerOnTheLoop(Question& question, const ShardNumbers& shards) {
    constexpr int64_t kMostCreditMicros = 4000;
    const int64_t start = SteadyMicros();
    if (start < parts_.loop_is_free_at) return std::nullopt;
    std::optional<Answer> answer = AnswerQuickly(question, shards, store_.shelf());
    parts_.loop_is_free_at =
        std::max(parts_.loop_is_free_at, start - kMostCreditMicros) + 2 * (SteadyMicros() - start);
    return answer;
  }

  kj::Promise<void> release(ReleaseContext context) override {
    context.getResults().setRelease(store_.ReleaseJson(StringOf(context.getParams().getId())));
    return kj::READY_NOW;
  }

  kj::Promise<void> read(ReadContext context) override {
    const auto in = context.getParams();
    return parts_.reads
        .Run([&store = store_, hash = StringOf(in.getHash()), offset = in.getOffset()] {
          return store.pool().Read(hash, offset);
        })
        .then([context](const std::string& bytes) mutable {
          context.getResults().setBytes(TextOf(bytes).asBytes());
        });
  }

  kj::Promise<void> lease(LeaseContext context) override {
    const uint64_t lease = parts_.lease.Take(context.getParams().getIsRepair());
    context.getResults().setLease(lease);
    context.getResults().setHold(kj::heap<LeaseHold>(parts_, lease));
    // Whatever the last holder had begun ends first, so the new one sees its outcome.
    return parts_.changes.Run([] {});
  }

  kj::Promise<void> renew(RenewContext context) override {
    parts_.lease.Renew(context.getParams().getLease());
    return kj::READY_NOW;
  }

  kj::Promise<void> stage(StageContext context) override {
    const auto in = context.getParams();
    const auto work = [release = StringOf(in.getRelease()),
                       shards = ReadShardNumbers(in.getShards())](NodeStore& store) {
      return store.Stage(FromJson<Release>(release, "a release"), shards);
    };
    return Change(in.getLease(), work)
        .then([context](const std::vector<NodeStore::WantedFile>& wanted) mutable {
          WriteEach(wanted, context.getResults().initWanted(wanted.size()),
                    [](const auto& file, auto element) {
                      element.setHash(file.hash);
                      element.setOffset(file.offset);
                    });
        });
  }

  kj::Promise<void> write(WriteContext context) override {
    const auto in = context.getParams();
    const auto piece = in.getBytes().asChars();
    return Change(in.getLease(), [hash = StringOf(in.getHash()), offset = in.getOffset(),
                                  bytes = std::string(piece.begin(), piece.size())](NodeStore& store) {
      store.Write(hash, offset, bytes);
    });
  }

  kj::Promise<void> pull(PullContext context) override {
    const auto in = context.getParams();
    const std::string hash = StringOf(in.getHash());
    return Change(in.getLease(), [hash](NodeStore& store) { return store.FindStaged(hash); })
        .then([this, in](NodeStore::StagedFile staged) {
          return parts_.pulls.Run([staged = std::move(staged), origin = StringOf(in.getOrigin()),
                                   offset = in.getOffset(), count = in.getCount()] {
            return PullPiece(origin, staged.shard, staged.file, offset, count);
          });
        })
        .then([this, in, hash](std::string piece) {
          return Change(in.getLease(), [hash, offset = in.getOffset(), bytes = std::move(piece)](
                                           NodeStore& store) { store.Write(hash, offset, bytes); });
        });
  }

  kj::Promise<void> install(InstallContext context) override {
    return Change(context.getParams().getLease(), [](NodeStore& store) { return store.Install(); })
        .then([context](const std::vector<std::string>& damaged) mutable {
          WriteTexts(damaged, context.getResults().initDamaged(damaged.size()));
        });
  }

  kj::Promise<void> activate(ActivateContext context) override {
    const auto in = context.getParams();
    return Change(in.getLease(), [deployment = StringOf(in.getDeployment()),
                                  address = StringOf(in.getAddress())](NodeStore& store) {
      store.Activate(FromJson<Deployment>(deployment, "a deployment"), address);
    });
  }

  template <typename Work>
  kj::Promise<std::invoke_result_t<Work, NodeStore&>> Change(uint64_t lease, Work work) {
    return parts_.changes.Run([&parts = parts_, lease, work = std::move(work)] {
      parts.lease.Renew(lease);
      return work(parts.store);
    });
  }

  NodeParts& parts_;
  NodeStore& store_;
};

class NodeGateService final : public wire::NodeGate::Server {
 public:
  NodeGateService(std::shared_ptr<TokenCheck> check, NodeParts& parts)
      : check_(std::move(check)), parts_(parts) {}

 private:
  kj::Promise<void> open(OpenContext context) override {
    check_->Admit(StringOf(context.getParams().getToken()));
    context.getResults().setNode(kj::heap<NodeService>(parts_));
    return kj::READY_NOW;
  }

  std::shared_ptr<TokenCheck> check_;
  NodeParts& parts_;
};

}  // namespace

void ServeNode(NodeStore& store, const std::string& address, const Config& config,
               const std::function<void(const std::string&)>& on_ready) {
  const std::string token = ReadToken(config, "node");
  const size_t threads = config.Int("node.threads", static_cast<int64_t>(CoreCount()), 1, 4096);
  Listener listener(address, config);
  if (token.empty() && !listener.is_loopback()) {
    throw Error("a node on " + address + ", which is not loopback, needs a token; " + TokenAdvice("node"));
  }
  NodeParts parts{.store = store,
                  .searches = {threads, static_cast<size_t>(config.Int("node.queue", 1024, 0))}};
  on_ready(listener.address());
  listener.Run([&](kj::AsyncIoStream& stream) {
    return ServeRpc(stream, listener.timer(), TokenCheck(token, false, "node"),
                    [&](std::shared_ptr<TokenCheck> check) {
                      return capnp::Capability::Client(kj::heap<NodeGateService>(std::move(check), parts));
                    });
  });
}

}  // namespace nuthatch::rpc
