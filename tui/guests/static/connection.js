// Talks to the server. Posts and polls take turns, so an old state never replaces a newer one.

import { keep, randomHex, recall } from "./memory.js";

const POLL_MS = 1000;
const TIMEOUT_MS = 10000;
const secret = recall("secret") ?? keep("secret", randomHex());

/** The server said no. Any other error means that it was not reached. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function request(path, body) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: { "X-Guest": secret, ...(body && { "Content-Type": "application/json" }) },
      body: body && JSON.stringify(body),
      cache: "no-store",
      signal: abort.signal,
    });
    if (response.status === 204) return null;
    if (response.status >= 500) throw new Error(`The server answered ${response.status}.`);
    if (response.ok) return await response.json();
    if (response.status === 404) throw new Refusal(404, "This link no longer works.");
    // A tunnel that is down answers with a page of its own. That fails to parse, and so is tried again.
    throw new Refusal(response.status, (await response.json()).error);
  } finally {
    clearTimeout(timer);
  }
}

export class Connection {
  state = null;
  /** "open", "lost" while the server is out of reach, or "closed" while it does not know this link. */
  status = "open";
  #wake = () => {};

  /** `answered(path, body, error)` hears how each post ended; `changed()` hears of anything new to draw. */
  constructor(answered, changed) {
    this.answered = answered;
    this.changed = changed;
  }

  /** The posts that have had no answer, oldest first. Each is tried again unchanged, even after a reload. */
  get outbox() {
    return (this.state && recall(`${this.state.run} outbox`)) ?? [];
  }

  set outbox(posts) {
    keep(`${this.state.run} outbox`, posts);
  }

  sending(path) {
    return this.outbox.some((post) => post.path === path);
  }

  post(path, body) {
    this.outbox = [...this.outbox, { id: randomHex(), path, body }];
    this.changed();
    this.#wake();
  }

  async run() {
    document.addEventListener("visibilitychange", () => this.#wake());
    window.addEventListener("online", () => this.#wake());
    for (;;) {
      const [state, status, [post]] = [this.state, this.status, this.outbox];
      try {
        await (post && status !== "closed" ? this.#deliver(post) : this.#poll());
        this.status = "open";
      } catch (error) {
        this.status = error.status === 404 ? "closed" : "lost";
      }
      if (post || state !== this.state || status !== this.status) this.changed();
      if (this.status !== "open" || !this.outbox.length) await this.#pause();
    }
  }

  async #poll() {
    const seen = this.state ? `?seen=${encodeURIComponent(this.state.version)}` : "";
    this.state = (await request(`state${seen}`)) ?? this.state;
  }

  async #deliver({ id, path, body }) {
    let refusal = "";
    try {
      this.state = await request(path, body);
    } catch (error) {
      if (!(error instanceof Refusal) || error.status === 404) throw error;
      refusal = error.message;
    }
    this.outbox = this.outbox.filter((post) => post.id !== id);
    this.answered(path, body, refusal);
  }

  #pause() {
    return new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, POLL_MS);
    });
  }
}
