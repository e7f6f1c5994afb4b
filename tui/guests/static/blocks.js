// Draws the lines and tables that the room's screen also draws.

import { el } from "./dom.js";

const OPTION_COLOURS = 11;
const LONGEST_INLINE_LABEL = 10;

export const colourClass = (colour) => `option-${colour % OPTION_COLOURS}`;

const textOf = (line) => line.spans.map((span) => span.text).join("");

function drawSpan({ text, tone, colour }) {
  // As a bare letter, option A would read as the first word of the sentence behind it.
  if (colour != null && /^[A-Z]\d?$/.test(text)) return drawLetter({ id: text, colour });
  const ink = colour == null ? tone : `${tone} coloured ${colourClass(colour)}`;
  // Dots and bars repeat the figure beside them.
  return el("span", { class: ink, "aria-hidden": /^[●○█░]+$/.test(text) && "true" }, text);
}

/** A terminal lines text up with spaces. Here a leading mark or label gets a column, or a row, of its own. */
function layoutOf([first, ...rest]) {
  if (!rest.length || !first.text.endsWith(" ")) return "";
  if (/^[^\p{L}\p{N}\s] $/u.test(first.text)) return "marked";
  if (first.tone !== "dim" && !first.text.endsWith("  ")) return "";
  return first.text.length > LONGEST_INLINE_LABEL ? "stacked" : "labelled";
}

/** A framing's context may hold a Markdown list. */
function withBullet([first, ...rest]) {
  if (!/^[-*] \S/.test(first.text)) return [first, ...rest];
  return [{ text: "• ", tone: "dim" }, { ...first, text: first.text.slice(2) }, ...rest];
}

function drawLine(line) {
  if (!textOf(line).trim()) return null;
  if (line.heading) return el("h3", {}, textOf(line));
  const [, number, bar, quoted] = textOf(line).match(/^ *(\d+) ([│▌]) ?(.*)$/s) ?? [];
  if (bar) return el("p", { class: "excerpt" }, el("span", {}, number), el(bar === "▌" ? "mark" : "span", {}, quoted));
  const parts = withBullet(line.spans);
  const layout = layoutOf(parts);
  const spans = parts.map(drawSpan);
  const lead = layout && el("span", { class: "lead" }, spans.shift());
  const words = el("span", { class: `words ${layout}` }, lead, el("span", {}, spans));
  if (!line.ref) return el("p", { class: "line" }, words);
  return el("button", { type: "button", class: "line", "data-ref": line.ref, "aria-haspopup": "dialog" }, words);
}

function drawTable({ header, rows }) {
  const cell = (tag, line) => el(tag, {}, line.ref ? drawLine(line) : line.spans.map(drawSpan));
  const head = header.some(textOf) && el("thead", {}, el("tr", {}, header.map((line) => cell("th", line))));
  const body = el("tbody", {}, rows.map((row) => el("tr", {}, row.map((line) => cell("td", line)))));
  return el("div", { class: "table", tabindex: 0, role: "group", "aria-label": "Table" }, el("table", {}, head, body));
}

export const drawBlocks = (blocks) => blocks.map((block) => (block.rows ? drawTable(block) : drawLine(block)));

export const drawLetter = (choice) => el("span", { class: `letter ${colourClass(choice.colour)}` }, choice.id);
