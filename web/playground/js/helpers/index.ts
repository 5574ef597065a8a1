// The playground's own work that can take long, and so is done off the page's thread.
import { loadApplication } from "./application.js";
import { Helper } from "./helper.js";
import type { Layout, Shapes } from "./layout.js";
import type { TextRequest } from "./text.js";

const layouts = new Helper<Shapes, Layout>(() => new Worker(new URL("./layout.ts", import.meta.url), { type: "module" }));
const texts = new Helper<TextRequest, unknown>(() => new Worker(new URL("./text.ts", import.meta.url), { type: "module" }));

interface Control {
  signal: AbortSignal;
}

export function layOut(shapes: Shapes, { signal }: Control) {
  return layouts.ask(shapes, signal);
}

/** `argument` is that of the application's function of this name. */
export async function callInWorker(name: TextRequest["name"], argument: unknown, { signal }: Control) {
  const [application, part] = await Promise.all([loadApplication("core"), name === "alignLines" ? undefined : loadApplication("text")]);
  return texts.ask({ application, part, name, argument }, signal);
}
