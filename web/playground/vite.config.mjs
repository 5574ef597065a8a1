// Bundles the playground. `cargo xtask site` builds the package and the application's Wasm first, and then runs this.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { manual } from "./manual.mjs";

const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const BRIDGE = "playground/bridge/";
const bridgeFile = (id) => inCheckout(`web/playground/js/${id.split(BRIDGE)[1]}.ts`);

/** Gives the application the TypeScript that `src/bridge` declares. */
const bridge = { name: "bridge", resolveId: (id) => (id.startsWith(BRIDGE) ? bridgeFile(id) : null) };

/** The instance in a worker calls none of that. It gets the bare names, or it would bring CodeMirror along. */
const absentBridge = {
  name: "absent-bridge",
  resolveId: (id) => (id.startsWith(BRIDGE) ? `\0${id}` : null),
  load(id) {
    if (!id.startsWith(`\0${BRIDGE}`)) return null;
    const names = readFileSync(bridgeFile(id), "utf8").matchAll(/^export (?:async )?(?:function|class) (\w+)/gm);
    return [...names].map(([, name]) => `export function ${name}() { throw new Error("only the page has this"); }`).join("\n");
  },
};

/** Writes the service worker, with the list of this build's files. */
const serviceWorker = {
  name: "service-worker",
  enforce: "post",
  generateBundle(_, bundle) {
    const assets = Object.keys(bundle).filter((name) => name.startsWith("assets/")).sort();
    // The playground has no use for the package's object API.
    const isOptional = (name) => /^assets\/(binaryen|llathe-objects)/.test(name);
    const build = {
      // The names of assets hold a hash of their contents.
      version: createHash("sha256").update(assets.join()).update(bundle["index.html"].source).digest("hex").slice(0, 16),
      needed: assets.filter((name) => !isOptional(name)),
      optional: assets.filter(isOptional),
    };
    const script = readFileSync(new URL("service-worker.js", import.meta.url), "utf8");
    this.emitFile({ type: "asset", fileName: "service-worker.js", source: `const BUILD = ${JSON.stringify(build)};\n${script}` });
  },
};

export default defineConfig({
  root: inCheckout(""),
  base: "./",
  publicDir: false,
  logLevel: "warn",
  plugins: [bridge, manual, serviceWorker],
  resolve: {
    alias: [
      { find: "llathe/worker", replacement: inCheckout("dist/package/worker.js") },
      { find: "playground/app", replacement: inCheckout("target/playground-bindings/app.js") },
      { find: /^binaryen\/index\.js/, replacement: inCheckout("node_modules/binaryen/index.js") },
    ],
  },
  worker: { format: "es", plugins: () => [absentBridge] },
  build: {
    outDir: "dist/site",
    target: "es2022",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "licenses.md" },
    modulePreload: false,
    reportCompressedSize: false,
    rolldownOptions: {
      output: {
        assetFileNames: ({ names }) => `assets/${names[0] === "index.js" ? "binaryen" : "[name]"}-[hash][extname]`,
      },
    },
  },
});
