// Many independent calls, spread over the cores. Plain hosts allow no shared memory, so each has a worker.

import { Bridge, Cancelled } from "./bridge.js";

const MOST_WORKERS = 12;

export class Pool {
  #bridges = Array.from({ length: Math.min(navigator.hardwareConcurrency || 2, MOST_WORKERS) }, () => new Bridge());
  #round = 0;

  /**
   * Runs `work` on every item. If one throws, or `stop` is called, the rest are left undone and this rejects.
   * @template Item
   * @param {Iterable<Item>} items
   * @param {(item: Item, bridge: Bridge) => Promise<void>} work
   */
  async each(items, work) {
    const round = this.#round;
    const queue = items[Symbol.iterator]();
    /** @param {Bridge} bridge */
    const drain = async (bridge) => {
      for (let next = queue.next(); !next.done && round === this.#round; next = queue.next())
        await work(next.value, bridge);
    };
    try {
      // Two calls in hand for each worker, so that it never waits for the main thread's next frame.
      await Promise.all([...this.#bridges, ...this.#bridges].map(drain));
    } catch (error) {
      if (round === this.#round) this.stop();
      throw error;
    }
    if (round !== this.#round) throw new Cancelled();
  }

  stop() {
    this.#round++;
    for (const bridge of this.#bridges) bridge.stop();
  }
}
