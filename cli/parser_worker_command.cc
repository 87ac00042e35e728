#include "cli/commands.h"
#include "crawler/parse/worker_main.h"
#include "crawler/parse/worker_protocol.h"

namespace nuthatch {

Command ParserWorkerCommand() {
  return {kParserWorkerCommand, "", "nutch parser-worker (started by fetch, parse and crawl)",
          [](Arguments&, Config&) { return RunParserWorker(); }};
}

}  // namespace nuthatch
