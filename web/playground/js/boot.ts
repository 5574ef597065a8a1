// Starts the service worker and then the application, so that a first visit transfers each file once.
import { beforeRetry } from "./network.js";
import { applyTheme } from "./theme.js";

/** How many milliseconds a first visit waits for the service worker. */
const PATIENCE = 1500;

/** What the service worker answers. */
interface Keeping {
  isKept: boolean;
  /** Whether it was the network that failed. */
  isInterrupted?: boolean;
}

async function startServiceWorker(): Promise<void> {
  const { serviceWorker } = navigator;
  const registration = await serviceWorker.register("./service-worker.js");
  if (!registration.active) await new Promise((resolve) => serviceWorker.addEventListener("controllerchange", resolve));
}

async function keepForOffline(): Promise<void> {
  const { serviceWorker } = navigator;
  for (let failures = 1; ; failures++) {
    (await serviceWorker.ready).active?.postMessage("keep");
    const { data } = await new Promise<MessageEvent<Keeping>>((resolve) => (serviceWorker.onmessage = resolve));
    document.documentElement.dataset.offline = String(data.isKept);
    // On a full disk, each attempt would fetch everything for nothing.
    if (!data.isInterrupted) return;
    await beforeRetry(failures);
  }
}

/** A browser remembers that a script failed to load, so only a new page can try again. */
async function reloadWhenReachable(): Promise<void> {
  const failures = Number((history.state as { failures?: number } | null)?.failures ?? 0) + 1;
  let attempt = failures;
  do await beforeRetry(attempt++);
  while (!(await fetch(location.href, { method: "HEAD" }).catch(() => undefined))?.ok);
  history.replaceState({ ...history.state, failures }, "");
  location.reload();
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
  if (message) message.textContent = `The playground could not start, and will try again: ${String(error)}`;
  void reloadWhenReachable();
});
