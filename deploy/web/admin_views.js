// Draws the answers of /admin/api/status and /admin/api/crawl.
import { byId, bytes, chart, chip, element, progress, show, table } from "./admin_widgets.js";

/**
 * @typedef {{address: string, is_drained: boolean, shards: number[]}} Member
 * @typedef {{release: string, previous_release: string, shard_bytes: number[], members: Member[]}} Deployment
 * @typedef {{holdings: {release: string, generation: number, shards: number[]}[], deployment: Deployment,
 *   used_bytes: number, free_bytes: number, arriving: number[], copied_bytes: number, bytes_to_copy: number}} NodeStatus
 * @typedef {{address: string, problem: string, status: NodeStatus | null}} NodeReport
 * @typedef {{query: string, count: number}[]} Queries
 * @typedef {{seconds: {queries: number, p50_ms: number, p99_ms: number}[], outcomes: {name: string, count: number}[],
 *   top: Queries, zero_results: Queries}} QueryFigures
 * @typedef {{generation: number, documents: number, missing_shards: string[], deployment: Deployment, nodes: NodeReport[],
 *   queries: QueryFigures, is_cluster: boolean, has_index: boolean, action: {name: string, state: string, message: string}}} Status
 * @typedef {{name: string, urls: number, fetched: number, failed: number, example: string}[]} UrlCounts
 * @typedef {{statuses: UrlCounts, hosts: UrlCounts, failures: UrlCounts, round_count: number, note?: string,
 *   rounds: {name: string, state: string, bytes: number}[]}} Crawl
 */

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** @param {NodeReport} node @param {Member} member @param {number} shard @param {Deployment} deployment */
function shardCell({ status }, member, shard, deployment) {
  const isAssigned = member.shards.includes(shard);
  if (!status) return isAssigned ? chip("bad", "down") : "";
  if (status.arriving.includes(shard)) return chip("warn", "copying");
  const held = status.holdings.find((each) => each.release === deployment.release && each.shards.includes(shard));
  return held ? chip("good", `gen ${held.generation}`) : isAssigned ? chip("warn", "behind") : "";
}

/** @param {NodeReport} node @param {Status} all */
function nodeRow(node, { deployment, is_cluster, action }) {
  const { address, status } = node;
  const member = deployment.members.find((each) => each.address === address) || { address, is_drained: false, shards: [] };
  const state = !status ? chip("bad", "down") : member.is_drained ? chip("warn", "drained") : chip("good", "up");
  const name = element("div", "", `${address} `, state,
    element("small", "", status ? `${bytes(status.used_bytes)} used, ${bytes(status.free_bytes)} free` : node.problem));
  if (status && status.bytes_to_copy > 0) {
    name.append(progress(status.copied_bytes, status.bytes_to_copy),
      element("small", "", `${bytes(status.copied_bytes)} of ${bytes(status.bytes_to_copy)} copied`));
  }
  const button = element("button", "", member.is_drained ? "Restore" : "Drain");
  Object.assign(button.dataset, { action: member.is_drained ? "restore" : "drain", node: address });
  button.toggleAttribute("disabled", action.state === "running");
  return [name, ...deployment.shard_bytes.map((_, shard) => shardCell(node, member, shard, deployment)), is_cluster ? button : ""];
}

/** @param {Status} status */
function showActions({ action, deployment, is_cluster, has_index }) {
  byId("actions").hidden = !is_cluster;
  /** @type {Record<string, unknown>} */
  const possible = { plan: has_index, deploy: has_index, rebalance: deployment.release, rollback: deployment.previous_release };
  for (const button of byId("actions").querySelectorAll("button")) {
    button.disabled = action.state === "running" || !possible[button.dataset.action || ""];
  }
  const textContent = `${action.name}: ${action.state}\n${action.message}`;
  if (byId("outcome").textContent === textContent) return;
  Object.assign(byId("outcome"), { textContent, hidden: action.state === "none", className: action.state === "failed" ? "bad" : "" });
}

/** @param {Status} status */
export function showStatus(status) {
  const { deployment, nodes, queries, missing_shards } = status;
  const up = nodes.filter((node) => node.status).length;
  show("health", !deployment.release ? chip("warn", "Nothing to serve yet")
    : missing_shards.length > 0 ? chip("bad", `No node for ${missing_shards.join(", ")}`)
      : up < nodes.length ? chip("warn", "Serving, with a node down") : chip("good", "Serving"));
  /** @param {(name: string) => boolean} isCounted */
  const searches = (isCounted) => sum(queries.outcomes.filter(({ name }) => isCounted(name)).map(({ count }) => count));
  const figures = {
    Generation: status.generation, Documents: status.documents, Index: bytes(sum(deployment.shard_bytes)),
    "Nodes up": `${up} of ${nodes.length}`, Searches: searches(() => true),
    "Partial or failed": searches((name) => name !== "ok" && name !== "refused"),
  };
  show("figures", ...Object.entries(figures).map(([label, value]) =>
    element("div", "card", element("span", "faint", label), element("b", "", value.toLocaleString("en")))));
  const shards = deployment.shard_bytes.map((size, shard) => element("div", "", `shard-${shard}`, element("small", "", bytes(size))));
  show("map", table(["Node", ...shards, ""], nodes.map((node) => nodeRow(node, status))));
  showActions(status);
  show("rate", chart("Queries a second", [queries.seconds.map((second) => second.queries)]));
  show("latency", chart("Latency", [queries.seconds.map((second) => second.p50_ms), queries.seconds.map((second) => second.p99_ms)]));
  show("top", table(["Query", "Times"], queries.top.map(({ query, count }) => [query, count])));
  show("zero", table(["Query", "Times"], queries.zero_results.map(({ query, count }) => [query, count])));
}

/** @param {Crawl | null} crawl */
export function showCrawl(crawl) {
  byId("crawl").hidden = !crawl;
  if (!crawl) return;
  const known = sum(crawl.statuses.map(({ name, urls }) => (name === "only linked from imports" ? 0 : urls)));
  const tried = sum(crawl.statuses.map(({ fetched, failed }) => fetched + failed));
  show("progress", progress(tried, known),
    element("p", "faint", crawl.note ?? `${tried.toLocaleString("en")} of ${known.toLocaleString("en")} known URLs tried; rounds: ${crawl.round_count}`),
    table(["Status", "URLs"], crawl.statuses.map(({ name, urls }) => [name, urls])));
  show("rounds", table(["Segment", "State", "Stored"], crawl.rounds.map((round) => [round.name, round.state, bytes(round.bytes)])));
  show("hosts", table(["Host", "Known", "Fetched", "Failed"], crawl.hosts.map((host) => [host.name, host.urls, host.fetched, host.failed])));
  show("failures", table(["Reason", "URLs"],
    crawl.failures.map(({ name, urls, example }) => [element("div", "", name, element("small", "", example)), urls])));
}
