// Not a browser, but the same built core: each way to install Lobula, outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT } from "../../scripts/setup.js";
import { targetFolder } from "../../scripts/site.js";
import { oval, writePicture } from "./pictures.js";

const away = mkdtempSync(join(tmpdir(), "lobula-"));
after(() => rmSync(away, { recursive: true }));
const MASK = writePicture(away, "oval.bmp", 80, oval);
const { version } = JSON.parse(readFileSync(join(ROOT, "package.json")));
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

function assertInstalls(name, ...source) {
  // The checkout's build folder and profile are borrowed only to spare compiling every dependency again.
  run(away, "cargo", "install", ...source, "--locked", "--debug", "--target-dir", targetFolder(), "--root", name);
  const [row] = JSON.parse(run(away, join(away, name, "bin/lobula"), "measure", MASK, "--format", "json"));
  assert.deepEqual([row.shape_class, row.version], ["elliptical", version]);
}

test("the packed crate installs and measures a mask", () => {
  run(ROOT, "cargo", "package", "--locked", "--no-verify", "--allow-dirty");
  run(away, "tar", "xzf", join(targetFolder(), `package/lobula-${version}.crate`));
  assert.ok(existsSync(join(away, `lobula-${version}/LIDC-CREDIT.txt`)));
  assertInstalls("from-crate", "--path", `lobula-${version}`);
});

test(
  "a git URL installs and measures a mask",
  { skip: !existsSync(join(ROOT, ".git")) && "not a git checkout" },
  () => {
    assertInstalls("from-git", "--git", pathToFileURL(ROOT).href);
  },
);

test("the packed npm package measures a mask in Node, and has types and notices", () => {
  const project = join(away, "project");
  mkdirSync(project);
  run(ROOT, "npm", "pack", "--pack-destination", away);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  run(project, "npm", "install", "--offline", join(away, `lobula-${version}.tgz`));
  const program = `import { measure } from "lobula";
    const [row] = await measure(new Uint8Array([${[...readFileSync(MASK)]}]), { native: true });
    console.log("shape_class" in row && row.shape_class.toUpperCase());`;
  writeFileSync(join(project, "main.js"), program);
  assert.equal(run(project, "node", "main.js").trim(), "ELLIPTICAL");
  const strict = ["--strict", "--allowJs", "--checkJs", "--noEmit", "--module", "nodenext", "--target", "esnext"];
  run(project, "node", join(ROOT, "node_modules/typescript/bin/tsc"), ...strict, "main.js");
  assert.match(readFileSync(join(project, "node_modules/lobula/pkg/NOTICES.txt"), "utf8"), /LIDC-IDRI.*nalgebra/s);
});
