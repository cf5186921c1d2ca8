// npm run build [-- --quick]

import { buildCore, buildSite } from "./site.js";

buildCore(process.argv.includes("--quick") ? "quick" : "release");
await buildSite();
console.log("Built the site in dist/, and the same app as one file, dist/lobula.html.");
