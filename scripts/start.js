// npm start

import { serve } from "./serve.js";
import { DIST } from "./site.js";

await import("./build.js");
// A steady port keeps the browser's stored work; any will do if that one is taken.
const { url } = await serve(DIST, Number(process.env.PORT ?? 8000)).catch(() => serve(DIST));
console.log(`Lobula is at ${url}`);
