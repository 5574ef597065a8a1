// Starts the Yew application.
import { start } from "playground/app";
import { warmUp } from "./compiler.js";
import { afterFirstResult, noteDemand } from "./network.js";
import { loadViews, startCore } from "./parts.js";

/** Ends when the rest of the site may be fetched. */
export async function main(): Promise<void> {
  for (const event of ["keydown", "pointerdown"]) addEventListener(event, noteDemand, { once: true, capture: true });
  warmUp();
  await startCore();
  await start();
  await afterFirstResult;
  // If this fails, the first view that needs it says so.
  loadViews().catch(() => undefined);
}
