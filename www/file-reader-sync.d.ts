// worker.js is checked against the page's types, which lack this.
declare const FileReaderSync: new () => { readAsText(blob: Blob): string };
