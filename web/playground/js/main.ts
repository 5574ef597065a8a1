// Starts the Yew application.
import init, { start } from "playground/app";
import { loadApplication } from "./helpers/application.js";
import { warmUp } from "./compiler.js";

export async function main(): Promise<void> {
  warmUp();
  await init({ module_or_path: await loadApplication() });
  await start();
}
