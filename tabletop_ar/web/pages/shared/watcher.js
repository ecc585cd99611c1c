// Keeps a page's parts up to date, and knows when they are stale.

import { Refusal, pause, post } from "./api.js";

// The server answers at least every four seconds.
const STALE_MS = 6500;
const RETRY_MS = 800;
const LEAST_GAP_MS = 70;

export class Watcher {
  /**
   * `question()` gives what the page wants to see. `received(names)` follows new `parts`;
   * `stale(words)` is given "" while the page is live; `refused(refusal)` means that the seat shows nothing.
   */
  constructor({ question, received, stale, refused }) {
    Object.assign(this, { question, received, stale, refused });
    this.parts = {};
    this.have = {};
    this.answered = "";
    this.heardAt = Date.now();
    this.failing = false;
    this.idle = null;
    this.whenCurrent = [];
  }

  start() {
    // A phone that has slept may have lost its request without a word.
    const resume = () => {
      this.showAge();
      this.answered = "";
      this.refresh();
    };
    document.addEventListener("visibilitychange", resume);
    for (const name of ["pageshow", "online"]) window.addEventListener(name, resume);
    setInterval(() => this.showAge(), 1000);
    this.run();
  }

  /** Whether the parts answer the present question. */
  get isCurrent() {
    return JSON.stringify(this.question()) === this.answered;
  }

  /** Ask again at once if the question has changed. */
  refresh() {
    if (!this.isCurrent) this.idle?.abort();
  }

  /** Resolves once the parts answer the present question. */
  current() {
    if (this.isCurrent) return Promise.resolve();
    return new Promise((resolve) => this.whenCurrent.push(resolve));
  }

  async run() {
    for (;;) {
      const question = this.question();
      const [asked, wait] = [JSON.stringify(question), this.isCurrent];
      const canceller = new AbortController();
      const gap = pause(LEAST_GAP_MS);
      this.idle = wait ? canceller : null;
      let fresh;
      try {
        fresh = await post("/api/watch", { ...question, wait, have: this.have }, canceller);
      } catch (error) {
        if (wait && !this.isCurrent) continue;
        this.answered = "";
        if (error instanceof Refusal && [401, 409].includes(error.status)) {
          this.have = {};
          this.heardAt = Date.now();
          this.refused(error);
          if (error.status === 401) return;
        }
        this.failing = true;
        this.showAge();
        await pause(RETRY_MS);
        continue;
      }
      this.take(fresh, asked);
      await gap;
    }
  }

  take(fresh, asked) {
    Object.assign(this, { answered: asked, heardAt: Date.now(), failing: false, idle: null });
    for (const [name, [digest, part]] of Object.entries(fresh)) {
      this.have[name] = digest;
      this.parts[name] = part;
    }
    this.showAge();
    this.received(new Set(Object.keys(fresh)));
    if (this.isCurrent) this.whenCurrent.splice(0).forEach((resolve) => resolve());
  }

  showAge() {
    const age = Date.now() - this.heardAt;
    const words = age < 90000 ? `${Math.round(age / 1000)} s` : `${Math.round(age / 60000)} min`;
    if (age > STALE_MS) this.stale(`Not live: this is ${words} old. Reconnecting…`);
    else this.stale(this.failing ? "Not live. Reconnecting…" : "");
  }
}
