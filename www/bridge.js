// Typed calls to the core in a worker, which is started on demand and replaced if it dies.

/**
 * @typedef {typeof import("../pkg/lobula.js")} Core
 * @typedef {{ [Key in keyof Core]: Core[Key] extends (...args: never) => unknown ? Key : never }[keyof Core]} Name
 * @typedef {{ name: Name, args: unknown[], reporter: number, hasFiles: boolean, wakes: boolean }} Call
 * @typedef {{ kind: "started" | "needs bytes" } | { kind: "progress", values: unknown[] } | { kind: "done", value: unknown }
 *   | { kind: "failed" | "died", message: string, cause?: unknown }} Reply
 * @typedef {{ name: Name, args: unknown[], heldBack: boolean, resolve: (value: never) => void,
 *   reject: (error: Error) => void }} Job
 */

/** A call that is newer waits this long for the one under way, and then stops it. */
const PATIENCE_MS = 400;
/** An idle worker answers at once. One that stays silent this long was killed without notice. */
const SILENCE_MS = 2500;

export class Cancelled extends Error {}
/** The worker died during the call, and all that it held is gone. */
export class Died extends Error {}

/** @type {Promise<WebAssembly.Module> | undefined} Compiled once, for all the workers. */
let core;
const workerUrl = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

async function loadCore() {
  const embedded = document.getElementById("core")?.textContent;
  if (!embedded) return (await fetch(CORE_FILE)).arrayBuffer();
  const text = atob(embedded);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}

/** On a page opened from a file, WebKit lets only the main thread read files. */
let workersReadFiles = true;

/** @param {unknown} value A file, a list of uploads, or any other argument. */
const holdsFiles = (value) => value instanceof Blob || (Array.isArray(value) && value[0]?.file instanceof Blob);

/**
 * @param {unknown} value
 * @returns {Promise<unknown>}
 */
async function asBytes(value) {
  if (value instanceof Blob) return new Uint8Array(await value.arrayBuffer());
  if (!Array.isArray(value) || !holdsFiles(value)) return value;
  return Promise.all(value.map(async ({ path, file }) => ({ path, file: await asBytes(file) })));
}

export class Bridge {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Job[]} The first is under way. */
  #jobs = [];
  /** How many of the jobs the worker has been given. */
  #sent = 0;
  #sending = false;
  #watchdog = 0;
  #impatience = 0;

  /**
   * Calls run in order, and queue in the worker so that it never waits for the main thread.
   * One argument may be a function, which hears the core's progress.
   * @template {Name} Key
   * @param {Key} name
   * @param {Parameters<Core[Key]>} args
   * @returns {Promise<ReturnType<Core[Key]>>}
   */
  call(name, ...args) {
    return this.#add(name, args, false);
  }

  /**
   * The newest request wins: calls that are still held back are cancelled, and so is a slow one under way.
   * @type {Bridge["call"]}
   */
  latest(name, ...args) {
    for (const job of this.#jobs.splice(Math.max(this.#sent, 1))) job.reject(new Cancelled());
    if (this.#jobs.length > 0) this.#impatience ||= setTimeout(() => this.#abandon(new Cancelled()), PATIENCE_MS);
    return this.#add(name, args, true);
  }

  /** Cancels every call, and frees the worker's memory. */
  stop() {
    for (const job of this.#jobs.splice(1)) job.reject(new Cancelled());
    this.#abandon(new Cancelled());
  }

  /**
   * @param {Name} name
   * @param {unknown[]} args
   * @param {boolean} heldBack
   * @returns {Promise<never>}
   */
  #add(name, args, heldBack) {
    return new Promise((resolve, reject) => {
      this.#jobs.push({ name, args, heldBack, resolve, reject });
      this.#send();
    });
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    for (let job; (job = this.#jobs[this.#sent]) && !(job.heldBack && this.#sent > 0);) {
      try {
        const compiled = await (core ??= loadCore().then(WebAssembly.compile));
        const reporter = job.args.findIndex((value) => typeof value === "function");
        const given = job.args.map((value, index) => (index === reporter ? null : value));
        const args = workersReadFiles ? given : await Promise.all(given.map(asBytes));
        if (job !== this.#jobs[this.#sent]) continue;
        const [hasFiles, wakes] = [workersReadFiles && args.some(holdsFiles), this.#sent === 0];
        (this.#worker ??= this.#start(compiled)).postMessage({ name: job.name, args, reporter, hasFiles, wakes });
        if (wakes) this.#watchdog = setTimeout(() => this.#restart(), SILENCE_MS);
        this.#sent++;
      } catch (error) {
        core = undefined;
        this.#jobs = this.#jobs.filter((other) => other !== job);
        job.reject(/** @type {Error} */ (error));
      }
    }
    this.#sending = false;
  }

  /** @param {WebAssembly.Module} compiled */
  #start(compiled) {
    const worker = new Worker(workerUrl);
    worker.onmessage = (event) => this.#receive(event.data);
    worker.onerror = (event) => this.#receive({ kind: "died", message: event.message });
    worker.postMessage(compiled);
    return worker;
  }

  /** @param {Reply} reply */
  #receive(reply) {
    clearTimeout(this.#watchdog);
    if (reply.kind === "done") this.#next()?.resolve(/** @type {never} */ (reply.value));
    else if (reply.kind === "failed") this.#next()?.reject(new Error(reply.message, { cause: reply.cause }));
    else if (reply.kind === "died")
      this.#abandon(new Died(`the computation stopped, perhaps for lack of memory (${reply.message})`));
    else if (reply.kind === "needs bytes") {
      workersReadFiles = false;
      this.#restart();
    } else if (reply.kind === "progress")
      this.#jobs[0].args.find((value) => typeof value === "function")?.(...reply.values);
  }

  /** @param {Error} error */
  #abandon(error) {
    this.#discard();
    this.#next()?.reject(error);
  }

  #restart() {
    this.#discard();
    this.#send();
  }

  #discard() {
    clearTimeout(this.#watchdog);
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#sent = 0;
  }

  /** Moves on, and returns the job that was under way. */
  #next() {
    clearTimeout(this.#impatience);
    this.#impatience = 0;
    const finished = this.#jobs.shift();
    this.#sent = Math.max(this.#sent - 1, 0);
    this.#send();
    return finished;
  }
}

/** For short jobs that should not wait behind a long solve. */
export const errands = new Bridge();
