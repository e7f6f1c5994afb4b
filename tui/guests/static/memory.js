// What this browser keeps across a reload. Where storage is refused or full, it lasts as long as the page.

const held = new Map();

export function recall(key) {
  if (held.has(key)) return held.get(key);
  try {
    return JSON.parse(localStorage.getItem(`plenum ${key}`));
  } catch {
    return null;
  }
}

export function keep(key, value) {
  try {
    localStorage.setItem(`plenum ${key}`, JSON.stringify(value));
    held.delete(key);
  } catch {
    held.set(key, value);
  }
  return value;
}

export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
