// The dialog in which a claim, a count or a piece of evidence is opened.

import { drawBlocks } from "./blocks.js";
import { Refusal, request } from "./connection.js";
import { byId, el, onPress, show } from "./dom.js";

export class Sheet {
  /** What was opened, each from the one before: `{ref}` or `{evidence}`, and `loaded` once it has been shown. */
  #trail = [];
  #requests = 0;

  constructor(connection) {
    this.connection = connection;
    this.dialog = byId("sheet");
    onPress("ref", (ref) => this.#turnTo([...this.#trail, { ref }]));
    onPress("evidence", (evidence) => this.#turnTo([{ evidence }]));
    byId("sheet-back").addEventListener("click", () => this.#turnTo(this.#trail.slice(0, -1)));
    byId("sheet-close").addEventListener("click", () => this.close());
    this.dialog.addEventListener("click", ({ target }) => target === this.dialog && this.close());
    this.dialog.addEventListener("cancel", () => this.close());
  }

  close() {
    this.#trail = [];
    this.dialog.close();
  }

  #turnTo(trail) {
    this.#trail = trail;
    if (!this.dialog.open) this.dialog.showModal();
    trail.at(-1).loaded = false;
    byId("sheet-back").hidden = trail.length < 2;
    this.#draw("Opening…");
    byId("sheet-title").focus();
    this.refresh();
  }

  async refresh() {
    const opened = this.#trail.at(-1);
    if (!opened || (opened.loaded && !opened.ref)) return;
    const mine = ++this.#requests;
    const current = () => mine === this.#requests && opened === this.#trail.at(-1);
    try {
      const found = await request(opened.ref ? `open?ref=${encodeURIComponent(opened.ref)}` : `evidence?n=${opened.evidence}`);
      if (!current()) return;
      if (opened.ref) this.#draw(found.title, drawBlocks(found.blocks), this.#challenge(opened.ref));
      else this.#draw(found.name, el("pre", {}, found.text));
      opened.loaded = true;
    } catch (error) {
      if (!current() || opened.loaded) return;
      const why = error instanceof Refusal ? error.message : "There is no connection. It will open when there is.";
      this.#draw("Not opened", el("p", { role: "alert" }, why));
    }
  }

  #challenge(ref) {
    const form = this.connection.state.forms.find(({ id }) => id === "challenge");
    const offered = form?.targets.some(({ id }) => id === ref);
    return offered && el("button", { type: "button", class: "primary", "data-challenge": ref }, "Challenge this claim");
  }

  #draw(title, ...body) {
    show("sheet-title", title);
    show("sheet-body", body);
  }
}
