// What a guest writes: their name, their vote and what they send. Each is drawn from a draft that outlives a reload.

import { colourClass, drawLetter } from "./blocks.js";
import { byId, el, fill, show } from "./dom.js";
import { keep, randomHex, recall } from "./memory.js";

const ABSTAIN = "-";
const BLANK = { name: "", choice: "", reason: "", form: "", about: "", text: "", anonymous: false, ballot: null };

const radio = (name, value) => el("input", { type: "radio", name, value, required: "" });

function check(name, value) {
  for (const input of document.getElementsByName(name)) input.checked = input.value === value;
}

export class Forms {
  /** The form that was last sent, until something else is written. */
  #sent = null;

  constructor(connection) {
    this.connection = connection;
    this.#bind("join", () => ({ name: this.draft.name.trim() }));
    this.#bind("vote", () => {
      const { choice, reason } = this.draft;
      return { choice: choice === ABSTAIN ? null : choice, reason: reason.trim(), round: this.state.round };
    });
    this.#bind("send", () => {
      const { about, text, anonymous } = this.draft;
      return { nonce: randomHex(), form: this.form.id, about: this.form.targets.length ? about : "", text, anonymous };
    });
  }

  get state() {
    return this.connection.state;
  }

  get draft() {
    return { ...BLANK, ...recall(`${this.state.run} draft`) };
  }

  /** The chosen form. If it is no longer offered, words that were typed for it must not go out as another. */
  get form() {
    const { form, text } = this.draft;
    return this.state.forms.find(({ id }) => id === form) ?? (form && text ? null : this.state.forms[0]);
  }

  edit(changes) {
    keep(`${this.state.run} draft`, { ...this.draft, ...changes });
  }

  #bind(path, body) {
    byId(path).addEventListener("input", ({ target }) => {
      const field = target.name || target.id;
      if (field === "text" && this.form) this.edit({ form: this.form.id });
      if (field === "form") this.edit({ about: "" });
      this.edit({ [field]: target.type === "checkbox" ? target.checked : target.value });
      if (path === "send") this.#sent = null;
      show(`${path}-error`);
      this.draw();
    });
    byId(path).addEventListener("submit", (event) => {
      event.preventDefault();
      show(`${path}-error`);
      if (!this.connection.sending(path)) this.connection.post(path, body());
    });
  }

  answered(path, body, error) {
    show(`${path}-error`, error);
    if (error) return;
    // The server never gives a sealed ballot back, so only this browser can show it.
    if (path === "vote") this.edit({ ballot: body });
    if (path === "send") {
      this.#sent = body.form;
      if (this.draft.text === body.text) this.edit({ text: "", about: "" });
    }
  }

  draw() {
    byId("name").maxLength = this.state.limits.name;
    fill("name", this.draft.name);
    if (!this.state.you) return;
    this.#drawVote();
    this.#drawSend();
  }

  #drawVote() {
    const { choices, you, round } = this.state;
    const { choice, reason, ballot } = this.draft;
    const row = (value, colour, ...words) =>
      el("label", { class: `pick ${colour}`, "data-key": value }, radio("choice", value), words);
    show(
      "ballot",
      choices.map((each) => row(each.id, colourClass(each.colour), drawLetter(each), " ", el("span", {}, each.name))),
      row(ABSTAIN, "", "Abstain"),
    );
    check("choice", choice);
    fill("reason", reason);
    show("cast", this.connection.sending("vote") ? "Sending…" : you.voted ? "Change vote" : "Cast vote");
    if (!you.voted) {
      const again = ballot && ballot.round !== round ? "You can vote again. " : "";
      return show("voted", `${again}Your vote stays sealed until the chair reveals it.`);
    }
    const known = ballot?.round === round;
    const backed = known && choices.find(({ id }) => id === ballot.choice);
    const cast = backed ? `You voted for ${backed.id} ${backed.name}.` : known ? "You abstained." : "You have voted.";
    show("voted", el("span", { class: "done" }, `✓ ${cast}`), " It is sealed, and you can change it until the reveal.");
  }

  #drawSend() {
    const { forms, limits } = this.state;
    const { about, text, anonymous } = this.draft;
    const targets = this.form?.targets ?? [];
    byId("send").hidden = !forms.length;
    show("kinds", forms.map(({ id, label }) => el("label", { class: "pick", "data-key": id }, radio("form", id), label)));
    check("form", this.form?.id);
    byId("target").hidden = byId("about").disabled = !targets.length;
    const options = [{ id: "", label: "Choose…" }, ...targets];
    show("about", options.map(({ id, label }) => el("option", { value: id, "data-key": id }, label)));
    const target = targets.find(({ id }) => id === about);
    fill("about", target?.id ?? "");
    // A closed list cuts a long label short.
    show("about-whole", target?.label.length > 32 && target.label);
    show("prompt", this.form?.prompt ?? "Your words");
    fill("text", text);
    byId("anonymous").checked = anonymous;
    const left = limits.text - [...text].length;
    const over = el("span", { class: "bad" }, `${-left} over the limit of ${limits.text} characters`);
    show("room-left", left < 0 ? over : left < limits.text / 5 && `${left} characters left`);
    show("submit", this.connection.sending("send") ? "Sending…" : "Send to the chair");
    const done = el("span", { class: "done" }, "✓ Sent. You can follow it below.");
    show("sent", this.#sent === this.form?.id ? done : "The AI sees it only if the chair admits it.");
  }
}
