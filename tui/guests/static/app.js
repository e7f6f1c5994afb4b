// The guests' page: decides which view is shown, and ties its parts together.

import { Connection } from "./connection.js";
import { byId, el, onPress, show } from "./dom.js";
import { Forms } from "./forms.js";
import { drawReading, FATES } from "./reading.js";
import { Sheet } from "./sheet.js";

const SHUT = {
  closed: ["This link no longer works", "The chair has changed it or stopped sharing. Ask them for the new link."],
  removed: ["You are no longer in this meeting", "The chair has removed you. If that is a mistake, tell them."],
};

const connection = new Connection(answered, draw);
const forms = new Forms(connection);
const sheet = new Sheet(connection);
const scrolled = {};
let tab;
let announced = null;

function answered(path, body, error) {
  forms.answered(path, body, error);
  if (path === "join" && !error) byId("question").focus();
}

function draw() {
  const { state, status } = connection;
  const view = status === "closed" ? "closed" : state?.removed ? "removed" : state?.you ? "meeting" : state && "join";
  const unsent = connection.outbox.length ? "Will send when it is back." : "Trying again…";
  show("network", status === "lost" && `No connection. ${unsent}`);
  byId("join").hidden = view !== "join";
  byId("meeting").hidden = byId("tabs").hidden = view !== "meeting";
  byId("shut").hidden = !SHUT[view];
  byId("question").hidden = !state && view === "closed";
  show("shut", SHUT[view] && [el("h2", {}, SHUT[view][0]), el("p", { class: "dim" }, SHUT[view][1])]);
  show("stage", view === "meeting" && state.stage);
  show("you", view === "meeting" && state.you.name);
  if (view !== "meeting") sheet.close();
  if (!state) return;
  document.title = `${state.title} · Plenum`;
  show("question", state.question || state.title);
  forms.draw();
  if (view !== "meeting") return;
  drawReading(state);
  const waiting = state.queue.filter((item) => item.status === "waiting").length;
  show("waiting", waiting > 0 && [" ", waiting, el("span", { class: "unseen" }, " waiting")]);
  byId("vote-due").hidden = state.you.voted || !state.hidden;
  announce(state);
  sheet.refresh();
}

/** Tells a screen reader of the few changes that matter, since the page as a whole changes too often to read out. */
function announce(state) {
  const news = [
    state.stage,
    state.hidden ? "Positions are hidden." : "Positions are revealed.",
    state.finished ? "The outcome is at the top of the options." : "",
    ...state.queue.filter((item) => item.mine && item.status !== "waiting").map((item) => `${FATES[item.status]}: ${item.text}`),
  ];
  const fresh = announced ? news.filter((words) => words && !announced.includes(words)) : [];
  if (fresh.length) show("news", fresh.join(" "));
  announced = news;
}

/** A phone shows one part at a time, each where it was left. A wide screen shows them all. */
function turnTo(name) {
  scrolled[tab] = window.scrollY;
  tab = name;
  history.replaceState(name, "");
  for (const part of document.querySelectorAll("[data-part]")) part.classList.toggle("current", part.dataset.part === name);
  for (const button of byId("tabs").children) button.setAttribute("aria-current", button.dataset.tab === name);
  if (byId("tabs").offsetHeight) window.scrollTo(0, scrolled[name] ?? 0);
}

function write(form, about = "") {
  sheet.close();
  forms.edit({ form, about });
  forms.draw();
  turnTo("speak");
  byId("text").focus();
}

onPress("tab", turnTo);
onPress("ballot", () => {
  turnTo("vote");
  byId("ballot").querySelector("input").focus();
});
onPress("form", write);
onPress("answer", (question) => write("answer", question));
onPress("challenge", (claim) => write("challenge", claim));
onPress("second", (id) => {
  const item = connection.state.queue.find((each) => String(each.id) === id);
  connection.post("second", { id: item.id, on: !item.seconded });
});

turnTo(history.state ?? "options");
connection.run();
