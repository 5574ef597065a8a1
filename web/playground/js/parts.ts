// Starts the application's core on the page, and later adds its views.
import init from "playground/app";
import { loadApplication } from "./helpers/application.js";
import { noteDemand } from "./network.js";

let core: WebAssembly.ModuleImports;
let areViewsThere = false;

export async function startCore(): Promise<void> {
  core = (await init({ module_or_path: await loadApplication("core") })) as unknown as WebAssembly.ModuleImports;
}

export function hasViews(): boolean {
  return areViewsThere;
}

export async function loadViews(): Promise<void> {
  noteDemand();
  const views = await loadApplication("views");
  if (!areViewsThere) await WebAssembly.instantiate(views, { main: core });
  areViewsThere = true;
}
