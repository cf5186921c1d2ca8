// Files in, by picker, drop or paste, and files out.

import { button, html } from "./dom.js";
import { complain } from "./messages.js";

/** @typedef {{ path: string, file: File }} Upload */

/** @param {Iterable<File>} files */
const named = (files) => [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

/**
 * A button that opens the system's picker.
 * @param {string} label
 * @param {(uploads: Upload[]) => unknown} onChoose
 * @param {import("./dom.js").Attributes} [attributes] For the input, such as `id`, `multiple` or `webkitdirectory`.
 */
export function picker(label, onChoose, attributes = {}) {
  const input = html("input", { type: "file", hidden: true, ...attributes });
  input.addEventListener("change", () => {
    const uploads = named(input.files ?? []);
    // Otherwise choosing the same file again would be no change.
    input.value = "";
    if (uploads.length > 0) onChoose(uploads);
  });
  return html(
    "span",
    { class: "picker" },
    button(label, () => input.click()),
    input,
  );
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Upload[]>}
 */
async function walk(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.replace(/^\//, ""), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Promise<Upload[]>[]} */
  const found = [];
  // A folder comes in batches; Chromium's hold a hundred.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return (await Promise.all(found)).flat();
    found.push(...batch.map(walk));
  }
}

/**
 * @param {FileSystemHandle} handle
 * @returns {Promise<Upload[]>}
 */
async function walkHandle(handle, path = handle.name) {
  if (handle instanceof FileSystemFileHandle) return [{ path, file: await handle.getFile() }];
  const found = [];
  for await (const [name, inner] of /** @type {FileSystemDirectoryHandle} */ (handle))
    found.push(walkHandle(inner, `${path}/${name}`));
  return (await Promise.all(found)).flat();
}

/**
 * Everything in a drop, with folders opened. Call it during the event: the items do not outlive that.
 * @param {DataTransfer} transfer
 */
async function dropped(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (!entry?.isDirectory) return named(file ? [file] : []);
    // On a page opened from a file, Chromium cannot read a folder's entries, but can read its handles.
    const { getAsFileSystemHandle } = /** @type {{ getAsFileSystemHandle?: () => Promise<FileSystemHandle> }} */ (item);
    return location.protocol === "file:" && getAsFileSystemHandle
      ? getAsFileSystemHandle.call(item).then(walkHandle)
      : walk(entry);
  });
  return (await Promise.all(found)).flat();
}

/**
 * Takes drops and pastes on an element.
 * @param {HTMLElement} target
 * @param {(uploads: Upload[]) => unknown} onFiles
 */
export function acceptFiles(target, onFiles) {
  /**
   * @param {Event} event
   * @param {DataTransfer | null} transfer
   */
  const claim = (event, transfer) => {
    if (!transfer?.types.includes("Files")) return false;
    event.preventDefault();
    event.stopPropagation();
    target.classList.toggle("dropping", event.type === "dragover");
    return true;
  };
  /**
   * @param {Event} event
   * @param {DataTransfer | null} transfer
   */
  const take = (event, transfer) => {
    if (!transfer || !claim(event, transfer)) return;
    /** @param {Upload[]} uploads */
    const deliver = (uploads) => (uploads.length > 0 ? onFiles(uploads) : complain("the folder is empty"));
    dropped(transfer).then(deliver, (error) => complain(`what was dropped cannot be read (${error.message})`));
  };
  target.addEventListener("dragover", (event) => claim(event, event.dataTransfer));
  target.addEventListener("dragleave", () => target.classList.remove("dropping"));
  target.addEventListener("drop", (event) => take(event, event.dataTransfer));
  target.addEventListener("paste", (event) => take(event, event.clipboardData));
}

/**
 * @param {string} name
 * @param {BlobPart | Uint8Array} content
 * @param {string} [type]
 */
export function download(name, content, type = "application/octet-stream") {
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (content)], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
