// Builds elements, and updates the page in place. Strings only ever become text nodes.

export const byId = (id) => document.getElementById(id);

/** An attribute or a child that is false, null or undefined is left out. */
export function el(tag, attributes, ...children) {
  const node = document.createElement(tag);
  const given = (value) => value !== false && value != null;
  for (const [name, value] of Object.entries(attributes)) {
    if (given(value)) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(given));
  return node;
}

/** Gives the element `id` these children. What is unchanged stays, with its focus, selection and scroll. */
export function show(id, ...children) {
  const focused = document.activeElement;
  patch(byId(id), el("div", {}, children));
  // Moving an element among its siblings takes the focus from it.
  if (focused?.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

const kindOf = (node) => `${node.nodeName} ${node.dataset?.key ?? node.dataset?.ref ?? ""}`;

function patch(parent, model) {
  const spare = [...parent.childNodes];
  const wanted = [...model.childNodes].map((fresh) => {
    const at = spare.findIndex((old) => kindOf(old) === kindOf(fresh));
    return at < 0 ? fresh : update(spare.splice(at, 1)[0], fresh);
  });
  for (const node of spare) node.remove();
  wanted.forEach((node, at) => {
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
  });
}

function update(old, fresh) {
  if (old.isEqualNode(fresh)) return old;
  if (old.nodeType === Node.TEXT_NODE) {
    old.textContent = fresh.textContent;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  patch(old, fresh);
  return old;
}

/** Leaves a field alone if it holds `value` already, so that its caret stays. */
export function fill(id, value) {
  if (byId(id).value !== value) byId(id).value = value;
}

/** Calls `act` with the value of `data-NAME` when anything that has it is pressed. */
export function onPress(name, act) {
  document.addEventListener("click", (event) => {
    const pressed = event.target.closest(`[data-${name}]`);
    if (pressed) act(pressed.dataset[name]);
  });
}
