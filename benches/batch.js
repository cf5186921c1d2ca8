// A folder of masks through the Batch view.

import { press, text, upload } from "../tests/browser/drive.js";

/**
 * The seconds from choosing the folder to the last row.
 * @param {import("puppeteer-core").Page} page With Lobula open, and no batch yet.
 * @param {string} folder
 */
export async function batchSeconds(page, folder) {
  const patience = page.getDefaultTimeout();
  await press(page, "Batch");
  page.setDefaultTimeout(0);
  const start = performance.now();
  await upload(page, "#batch-folder", folder);
  await page.waitForFunction(
    () =>
      /^Done/.test(document.querySelector("#batch-status").textContent) || document.querySelector("#message .error"),
    { polling: 100 },
  );
  const seconds = (performance.now() - start) / 1000;
  page.setDefaultTimeout(patience);
  if (await page.$("#message .error")) throw new Error(await text(page, "#message p"));
  return seconds;
}
