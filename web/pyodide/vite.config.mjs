// Bundles `js/` as one script, which Python can evaluate without waiting.
import path from "node:path";

const root = path.join(import.meta.dirname, "../..");

export default {
  root: import.meta.dirname,
  logLevel: "warn",
  resolve: { alias: [{ find: /^.*\/bindings\.js$/, replacement: path.join(root, "dist/package/bindings.js") }] },
  build: {
    lib: { entry: "js/main.ts", formats: ["iife"], name: "llathe", fileName: () => "llathe.js" },
    minify: false,
    emptyOutDir: false,
  },
};
