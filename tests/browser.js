// The browsers and a static file server, for the tests and the benchmark of the web code.
import { readFile, stat } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { chromium, firefox } from "playwright-core";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** The most bytes of Wasm that Chromium starts synchronously on a page's thread. A release is held far below that. */
const LARGEST_WASM = 8 << 20;

export async function launchChromium() {
  const args = ["--disable-gpu", "--disable-quic"];
  const { size } = await stat(new URL("../dist/package/llathe.wasm", import.meta.url));
  if (size > LARGEST_WASM) args.push("--enable-features=WebAssemblyUnlimitedSyncCompilation");
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}

/** Firefox as it is released, driven through WebDriver BiDi. */
export function launchFirefox() {
  return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX });
}

/**
 * Serves a folder on a free local port, under the path `base`. `served` has the bytes of each file that was asked for,
 * and `requests` its name for each time. While `network.refused` matches a file's name, that gets an error.
 */
export async function serveFolder(folder, base) {
  const [served, requests, network] = [new Map(), [], {}];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const file = pathname.slice(base.length) || "index.html";
    if (network.refused?.test(file)) return void response.writeHead(503).end();
    const bytes = pathname.startsWith(base) && (await readFile(path.join(folder, file)).catch(() => undefined));
    if (!bytes) return void response.writeHead(404).end();
    served.set(file, bytes);
    requests.push(file);
    response.writeHead(200, { "Content-Type": TYPES[path.extname(file)] ?? "text/plain" }).end(bytes);
  });
  const listen = (port) => new Promise((resolve) => server.listen(port, "127.0.0.1", resolve));
  await listen(0);
  const { port } = server.address();
  const close = () => void server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${port}${base}`, served, requests, network, close, reopen: () => listen(port) };
}
