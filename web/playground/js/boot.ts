// Starts the service worker and then the application, so that a first visit transfers each file once.
import { applyTheme } from "./theme.js";

/** How many milliseconds a first visit waits for the service worker. */
const PATIENCE = 1500;

async function startServiceWorker(): Promise<void> {
  const { serviceWorker } = navigator;
  const registration = await serviceWorker.register("./service-worker.js");
  if (!registration.active) await new Promise((resolve) => serviceWorker.addEventListener("controllerchange", resolve));
}

async function keepForOffline(): Promise<void> {
  navigator.serviceWorker.onmessage = ({ data }: MessageEvent<{ isKept: boolean }>) => {
    document.documentElement.dataset.offline = String(data.isKept);
  };
  (await navigator.serviceWorker.ready).active?.postMessage("keep");
}

async function boot(): Promise<void> {
  applyTheme();
  // There are no service workers over plain HTTP, or in some private windows. All else works there.
  const started = startServiceWorker().catch(() => undefined);
  if (!navigator.serviceWorker?.controller) await Promise.race([started, new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  await (await import("./main.js")).main();
  keepForOffline().catch(() => undefined);
}

boot().catch((error: unknown) => {
  const message = document.getElementById("splash-message");
  if (message) message.textContent = `The playground could not start: ${String(error)}`;
});
