// Counts the seconds for which a screen was in view. Time in another tab is not work.

export class Stopwatch {
  #banked = 0;
  #since = null;

  constructor() {
    document.addEventListener("visibilitychange", () => this.start(this.seconds));
  }

  start(seconds) {
    this.#banked = seconds;
    this.#since = document.hidden ? null : performance.now();
  }

  get seconds() {
    const running = this.#since === null ? 0 : (performance.now() - this.#since) / 1000;
    return Math.round((this.#banked + running) * 100) / 100;
  }
}
