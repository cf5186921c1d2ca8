// Runs before npm pack and npm publish.

import { buildCore } from "./site.js";

buildCore();
