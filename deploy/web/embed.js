// Puts a search box with results where its script element stands, on any page that -cors allows.
"use strict";

(() => {
  /** @typedef {{url: string, id: string, title: string, snippet: string, highlights: Record<string, number[][]>}} Hit */

  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const base = new URL("..", script.src);

  /** @param {string} tag @param {object} properties @param {(Node | string)[]} children */
  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  /** @param {string} text @param {number[][]} ranges */
  function marked(text, ranges) {
    const characters = [...text];
    let copied = 0;
    const pieces = ranges.flatMap(([begin, end]) => {
      const plain = characters.slice(copied, begin).join("");
      copied = end;
      return [plain, element("mark", {}, characters.slice(begin, end).join(""))];
    });
    return [...pieces, characters.slice(copied).join("")];
  }

  /** @param {Hit} hit */
  function hitItem(hit) {
    const title = hit.title ? marked(hit.title, hit.highlights.title) : [hit.url || hit.id];
    const link = element("a", /^(https?:\/\/|\/)/i.test(hit.url) ? { href: hit.url } : {}, ...title);
    return element("li", { className: "nh-hit" }, element("h2", {}, link), element("cite", {}, hit.url),
      element("p", {}, ...marked(hit.snippet, hit.highlights.snippet)));
  }

  const input = /** @type {HTMLInputElement} */ (element("input", { type: "search", name: "q", ariaLabel: "Search" }));
  const form = element("form", { className: "nh-form", role: "search" }, input, element("button", {}, "Search"));
  const output = element("div", { ariaLive: "polite" });
  script.after(element("link", { rel: "stylesheet", href: new URL("static/search.css", base) }), form, output);

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const q = input.value;
    const answer = await fetch(new URL(`api/search?${new URLSearchParams({ q })}`, base))
      .then((response) => response.json())
      .catch(() => ({ error: "Search is not available." }));
    if (q !== input.value) return;
    if (answer.error) return output.replaceChildren(element("p", { className: "nh-notice" }, answer.error));
    const count = `${answer.total_is_exact ? "" : "At least "}${answer.total} result${answer.total === 1 ? "" : "s"}`;
    const all = element("a", { href: new URL(`?${new URLSearchParams({ q })}`, base) }, "All results");
    output.replaceChildren(element("p", { className: "nh-summary" }, count, answer.partial ? " (partial)" : ""),
      element("ol", { className: "nh-hits" }, ...answer.hits.map(hitItem)), answer.total > answer.hits.length ? all : "");
  });
})();
