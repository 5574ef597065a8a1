// The script of a worker's thread, in a browser or in Node.
import { importUnbundled } from "../engine/unbundled.js";
import { MissingPart } from "../engine/parts.js";
import { serve, Service } from "../engine/service.js";
import { LlatheError } from "../errors.js";
import type { Answer, Order } from "./messages.js";

interface Port {
  postMessage(answer: Answer): void;
  addEventListener(type: "message", listener: (event: { data: Order }) => void): void;
}

let service: Service | undefined;

async function obey({ wasm, parts, method, argument, wantsProgress }: Order, port: Port): Promise<void> {
  try {
    service ??= new Service(wasm);
    const result = await serve(service, parts, method, argument, wantsProgress ? (progress) => port.postMessage({ progress }) : undefined);
    port.postMessage({ result });
  } catch (error) {
    if (error instanceof MissingPart && !(error.part in parts)) return port.postMessage({ lacks: error.part });
    const isOurs = error instanceof LlatheError;
    port.postMessage({ failure: isOurs ? { ...error, message: error.message } : { kind: "internal", message: String(error) } });
  }
}

function listen(port: Port): void {
  port.addEventListener("message", ({ data }) => void obey(data, port));
}

if ("postMessage" in globalThis) {
  listen(globalThis as unknown as Port);
} else {
  void importUnbundled<{ parentPort: Port }>("node:worker_threads").then(({ parentPort }) => listen(parentPort));
}
