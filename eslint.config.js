import js from "@eslint/js";
import globals from "globals";

const built = {
  WORKER_SOURCE: "readonly",
  CORE_FILE: "readonly",
  OFFLINE_FILES: "readonly",
  OFFLINE_VERSION: "readonly",
};

export default [
  { ignores: ["dist", "pkg", "target", ".tools", ".fuzz"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["www/**"],
    languageOptions: { globals: { ...globals.browser, ...globals.worker, ...built } },
    // Users' text must stay text.
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["scripts/**", "npm/**"], languageOptions: { globals: globals.node } },
  { files: ["tests/**", "benches/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
