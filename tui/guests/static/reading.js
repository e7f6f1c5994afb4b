// What a guest reads: the options, the outcome, the briefing, who is here and the queue.

import { colourClass, drawBlocks, drawLetter } from "./blocks.js";
import { el, show } from "./dom.js";

export const FATES = { waiting: "Waiting", admitted: "Admitted", declined: "Declined", undone: "Taken back" };

const card = (...children) => el("div", { class: "card" }, children);
const formButton = (form, words) => el("button", { type: "button", "data-form": form }, words);
const offers = (state, id) => state.forms.some((form) => form.id === id);

export function drawReading(state) {
  const page = state.page?.blocks.length > 0 && [el("h2", {}, state.page.title), card(drawBlocks(state.page.blocks))];
  show("outcome", state.finished && page);
  show("prompts", drawPrompts(state));
  show("choices", state.choices.length ? state.choices.map(drawChoice) : card("There are no options yet."));
  const standing = state.standing.length > 0 && [el("h2", {}, "Where things stand"), card(drawBlocks(state.standing))];
  show("standing", standing, !state.finished && page);
  show("briefing", card(state.briefing.length ? drawBlocks(state.briefing) : "There is no briefing."), drawEvidence(state));
  show("here", drawHere(state));
  show("queue", drawQueue(state.queue));
}

function drawPrompts(state) {
  const prompt = (key, words, ...buttons) =>
    el("div", { class: "prompt", "data-key": key }, el("p", {}, words), el("div", { class: "buttons" }, buttons));
  const question = state.forms.find((form) => form.id === "answer")?.targets[0];
  return [
    state.hidden &&
      prompt(
        "hidden",
        "Votes and the AI’s views stay hidden until the chair reveals them. What you know may decide it.",
        offers(state, "fact") && formButton("fact", "Say what you know"),
        !state.you.voted && el("button", { type: "button", "data-ballot": "" }, "Vote"),
      ),
    question &&
      prompt(
        "answer",
        ["The AI asks the room: ", el("span", { class: "strong" }, question.label)],
        el("button", { type: "button", "data-answer": question.id }, "Answer"),
      ),
    offers(state, "dissent") &&
      prompt("dissent", "If you disagree, the record can say so.", formButton("dissent", "Record my dissent")),
  ];
}

function drawChoice(choice) {
  const title = el("h3", {}, drawLetter(choice), " ", el("span", { class: "name" }, choice.name));
  return el(
    "article",
    { class: `card choice ${colourClass(choice.colour)}`, "data-key": choice.id },
    el("div", { class: "choice-top" }, title, choice.tag ? el("span", { class: "tag" }, choice.tag) : null),
    drawBlocks(choice.lines),
  );
}

function drawEvidence({ evidence }) {
  const file = (name, n) =>
    el("button", { type: "button", class: "line", "data-evidence": n, "aria-haspopup": "dialog" }, el("span", { class: "words" }, name));
  return evidence.length > 0 && [el("h2", {}, "Shared evidence"), card(evidence.map(file))];
}

function drawHere({ here }) {
  const tick = () => el("span", { class: "good", role: "img", "aria-label": "has voted" }, " ✓");
  const person = ({ name, voted }) => el("li", { "data-key": name }, el("bdi", {}, name), voted && tick());
  const count = `${here.filter((each) => each.voted).length} of ${here.length} voted`;
  return [el("h2", {}, "Who is here ", el("span", { class: "aside" }, count)), el("ul", { class: "people" }, here.map(person))];
}

function drawQueue(queue) {
  const group = (title, items) =>
    items.length > 0 &&
    el("div", { "data-key": title }, el("h2", {}, title), el("ul", { class: "items" }, items.map(drawItem)));
  return [
    group("Waiting for the chair", queue.filter((item) => item.status === "waiting")),
    group("Dealt with", queue.filter((item) => item.status !== "waiting")),
  ];
}

function drawItem(item) {
  const author = item.mine ? (item.by ? "You" : "You, without your name") : (item.by ?? "Anonymous");
  const words = `item-${item.id}`;
  const second =
    item.status === "waiting" &&
    !item.mine &&
    el(
      "button",
      { type: "button", "data-second": item.id, "aria-pressed": String(item.seconded), "aria-describedby": words },
      item.seconded ? "Seconded" : "Second this",
    );
  return el(
    "li",
    { class: "card", "data-key": item.id },
    el("p", { class: "hint" }, item.label),
    el("p", { class: "said", id: words, dir: "auto" }, item.text),
    item.note ? el("p", { class: "note" }, item.note) : null,
    el(
      "div",
      { class: "item-foot" },
      el("span", { class: "hint" }, el("bdi", {}, author), item.seconds > 0 && ` · seconded by ${item.seconds}`),
      second || el("span", { class: `fate ${item.status}` }, FATES[item.status]),
    ),
  );
}
