// A batch: what was given, the rows so far, and the workers that fill in the rest.

import { Bridge, Cancelled } from "../bridge.js";
import { Pool } from "../pool.js";

/**
 * @typedef {import("../files.js").Upload} Upload
 * @typedef {import("../../pkg/lobula.js").Parcel} Parcel
 * @typedef {import("../../pkg/lobula.js").Job} Job
 *
 * @typedef {object} Lot What was given in one go.
 * @property {Map<string, Upload>} uploads
 * @property {import("../../pkg/lobula.js").Plan} plan
 * @property {Item[][]} results Each job's rows, at its place.
 *
 * @typedef {import("../../pkg/lobula.js").Measured & { lot: Lot, parcel: Parcel, job: Job }} Item
 */

/** @type {(lot: Lot, parcel: Parcel) => Upload[]} */
const filesOf = (lot, parcel) => parcel.files.flatMap((path) => lot.uploads.get(path) ?? []);

export class Batch {
  /** @type {Lot[]} */
  lots = [];
  /** @type {import("../../pkg/lobula.js").Options} */
  options = {};
  /** How many files are being looked through. */
  surveying = 0;
  /** @type {{ since: number, done: number } | undefined} The run under way. */
  run;
  #pool = new Pool();
  #planner = new Bridge();
  #reader = new Bridge();
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** In the order given. */
  get items() {
    return this.lots.flatMap((lot) => lot.results.flat());
  }

  get progress() {
    const parcels = this.lots.flatMap((lot) => lot.plan.parcels);
    const total = parcels.reduce((sum, parcel) => sum + parcel.jobs.length, 0);
    const done = this.lots.reduce((sum, lot) => lot.results.reduce((count) => count + 1, sum), 0);
    const { run } = this;
    const msEach = run && run.done >= 5 ? (performance.now() - run.since) / run.done : NaN;
    return { done, total, secondsLeft: (msEach * (total - done)) / 1000 };
  }

  /**
   * @param {Upload[]} uploads
   * @param {string[]} [remarks] What to say of them.
   */
  async add(uploads, remarks = []) {
    this.surveying += uploads.length;
    this.#onChange();
    try {
      const wanting = this.lots.findLast((lot) => lot.plan.missing.length > 0);
      // The new files may be the ones that an earlier table lacks.
      const paths = new Set(uploads.map(({ path }) => path));
      const earlier = [...(wanting?.uploads.values() ?? [])].filter(({ path }) => !paths.has(path));
      const joined = wanting && (await this.#plan([...earlier, ...uploads]));
      if (joined && this.lots.includes(wanting) && joined.plan.missing.length < wanting.plan.missing.length) {
        this.#halt();
        this.lots = this.lots.map((lot) => (lot === wanting ? joined : lot));
      } else {
        const lot = await this.#plan(uploads);
        lot.plan.remarks.push(...remarks);
        this.lots.push(lot);
      }
    } finally {
      this.surveying -= uploads.length;
      this.#onChange();
    }
    return this.resume();
  }

  /** @param {import("../../pkg/lobula.js").Options} options Every row is measured again, so that all share them. */
  setOptions(options) {
    this.#halt();
    this.options = options;
    for (const lot of this.lots) lot.results = [];
    return this.resume();
  }

  async resume() {
    if (this.run) return;
    const run = (this.run = { since: performance.now(), done: 0 });
    this.#onChange();
    try {
      // Files may be added while it runs.
      while (this.run === run && this.progress.done < this.progress.total) {
        const parcels = this.lots.flatMap((lot) => lot.plan.parcels.map((parcel) => ({ lot, parcel })));
        await this.#pool.each(parcels, ({ lot, parcel }, bridge) => this.#measure(lot, parcel, bridge));
      }
    } finally {
      if (this.run === run) this.#halt();
    }
  }

  cancel() {
    this.#planner.stop();
    this.#halt();
  }

  /** @returns {() => void} Brings back what was cleared. */
  clear() {
    const { lots, options } = this;
    this.lots = [];
    this.cancel();
    return () => {
      if (options !== this.options) for (const lot of lots) lot.results = [];
      this.lots = [...lots, ...this.lots];
      this.#onChange();
    };
  }

  /** @param {Item} item */
  sketchOf({ lot, parcel, job, row }) {
    const alone = { ...parcel, jobs: [job] };
    return this.#reader.latest("parcelNodule", filesOf(lot, parcel), alone, row.settings, row.nodule);
  }

  #halt() {
    this.run = undefined;
    this.#pool.stop();
    this.#onChange();
  }

  /**
   * @param {Upload[]} given
   * @returns {Promise<Lot>}
   */
  async #plan(given) {
    /** @type {Map<string, Upload>} */
    const uploads = new Map();
    /** @type {Map<string, number>} */
    const copies = new Map();
    for (const { path, file } of given) {
      // Files picked from a search can share a name.
      const copy = (copies.get(path) ?? 0) + 1;
      copies.set(path, copy);
      const own = copy > 1 ? path.replace(/(\.[^/]*)?$/, ` (${copy})$1`) : path;
      uploads.set(own, { path: own, file });
    }
    return { uploads, plan: await this.#planner.call("planBatch", given[0].path, [...uploads.values()]), results: [] };
  }

  /**
   * @param {Lot} lot
   * @param {Parcel} parcel
   * @param {Bridge} bridge
   */
  async #measure(lot, parcel, bridge) {
    const { run } = this;
    /** @type {Map<number, Job>} */
    const left = new Map(parcel.jobs.filter((job) => !lot.results[job.place]).map((job) => [job.place, job]));
    /** @type {(place: number, rows: import("../../pkg/lobula.js").Measured[]) => void} */
    const take = (place, rows) => {
      const job = /** @type {Job} */ (left.get(place));
      if (!left.delete(place)) return;
      lot.results[place] = rows.map((measured) => ({ ...measured, lot, parcel, job }));
      if (run) run.done++;
      this.#onChange();
    };
    while (left.size > 0) {
      try {
        const rest = { ...parcel, jobs: [...left.values()] };
        await bridge.call("measureParcel", filesOf(lot, parcel), rest, this.options, take);
      } catch (error) {
        // The worker died on the first job that it had not reported. That job's row now says so.
        const [job] = left.values();
        if (error instanceof Cancelled || (job && "Err" in job.mask)) throw error;
        if (job) left.set(job.place, { ...job, mask: { Err: /** @type {Error} */ (error).message } });
      }
    }
  }
}
