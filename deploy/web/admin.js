// The dashboard's token, polling and actions.
import { showCrawl, showStatus } from "./admin_views.js";
import { byId, chip, show } from "./admin_widgets.js";

const TOKEN_KEY = "nuthatch-admin-token";

/** @type {Record<string, string>} */
const QUESTIONS = {
  deploy: "Deploy the index's newest generation?",
  rollback: "Switch back to the previous generation?",
  drain: "Move every shard off this node?",
};

/**
 * Null if the token is refused.
 * @param {string} name @param {Record<string, string>} [form]
 */
async function call(name, form) {
  const response = await fetch(`${document.body.dataset.base}/api/${name}`, {
    headers: { Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY)}` },
    ...(form && { method: "POST", body: new URLSearchParams(form) }),
  });
  byId("login").hidden = response.status !== 401;
  byId("dashboard").hidden = response.status === 401;
  if (response.status === 401) return null;
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {string} name @param {(answer: any) => void} draw @param {number} milliseconds */
async function poll(name, draw, milliseconds) {
  try {
    const answer = await call(name);
    if (answer) draw(answer);
  } catch (error) {
    show("health", chip("bad", `No ${name}: ${/** @type {Error} */ (error).message}`));
  }
  setTimeout(poll, milliseconds, name, draw, milliseconds);
}

// The link's token leaves the address bar and the history at once.
const linked = new URLSearchParams(location.search).get("token");
if (linked) sessionStorage.setItem(TOKEN_KEY, linked);
history.replaceState(null, "", location.pathname);

byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem(TOKEN_KEY, /** @type {HTMLInputElement} */ (byId("token")).value.trim());
});

document.addEventListener("click", (event) => {
  const { action, node } = /** @type {HTMLElement} */ (event.target).dataset;
  if (!action || (QUESTIONS[action] && !confirm(QUESTIONS[action]))) return;
  const started = action === "plan" ? call("deploy", { plan: "true" }) : call(action, node ? { node } : {});
  started.then((status) => status && showStatus(status), (error) => alert(error.message));
});

poll("status", showStatus, 500);
poll("crawl", showCrawl, 2000);
