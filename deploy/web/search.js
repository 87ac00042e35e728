// Completion and keyboard shortcuts for the search page, which works without them.
"use strict";

(() => {
  /** @param {HTMLFormElement} form @param {HTMLInputElement} input */
  function offerCompletions(form, input) {
    const list = document.createElement("ul");
    Object.assign(list, { id: "nh-completions", className: "nh-completions", hidden: true });
    list.setAttribute("role", "listbox");
    form.append(list);
    input.setAttribute("role", "combobox");
    input.setAttribute("aria-controls", list.id);
    input.setAttribute("aria-autocomplete", "list");
    let typed = "";
    let chosen = -1;

    /** @param {string[]} completions */
    function show(completions) {
      list.replaceChildren(...completions.map((text, index) => {
        const item = Object.assign(document.createElement("li"), { id: `nh-completion-${index}`, textContent: text });
        item.setAttribute("role", "option");
        item.addEventListener("mousedown", () => {
          input.value = text;
          form.submit();
        });
        return item;
      }));
      chosen = -1;
      list.hidden = completions.length === 0;
      input.setAttribute("aria-expanded", String(!list.hidden));
      input.removeAttribute("aria-activedescendant");
    }

    /** @param {number} step */
    function move(step) {
      const items = [...list.children];
      chosen = (chosen + step + items.length + 2) % (items.length + 1) - 1;
      items.forEach((item, index) => item.setAttribute("aria-selected", String(index === chosen)));
      input.value = chosen < 0 ? typed : items[chosen].textContent || "";
      input.setAttribute("aria-activedescendant", chosen < 0 ? "" : items[chosen].id);
    }

    show([]);
    input.addEventListener("blur", () => show([]));
    input.addEventListener("input", async () => {
      const asked = (typed = input.value);
      const reply = asked.trim() && await fetch(`${form.dataset.complete}?${new URLSearchParams({ q: asked, n: "8" })}`)
        .then((response) => response.json(), () => "");
      if (asked === input.value && document.activeElement === input) show(reply.completions || []);
    });
    input.addEventListener("keydown", (event) => {
      if (list.hidden || event.isComposing || !["ArrowDown", "ArrowUp", "Escape"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Escape") show([]);
      else move(event.key === "ArrowDown" ? 1 : -1);
    });
  }

  /** @param {HTMLInputElement} input */
  function offerShortcuts(input) {
    document.addEventListener("keydown", (event) => {
      const target = /** @type {HTMLElement} */ (event.target);
      if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, textarea, select, [contenteditable]")) return;
      const links = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".nh-hit h2 a")]);
      const step = event.key === "j" ? 1 : event.key === "k" ? -1 : 0;
      const next = event.key === "/" ? input : step !== 0 && links[links.indexOf(target) + step];
      if (!next) return;
      event.preventDefault();
      next.focus();
      if (next === input) input.select();
    });
  }

  const input = /** @type {HTMLInputElement | null} */ (document.querySelector(".nh-form input[name=q]"));
  if (!input || !input.form) return;
  offerCompletions(input.form, input);
  offerShortcuts(input);
})();
