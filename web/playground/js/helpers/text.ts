// A worker with a second instance of the application, for its functions on whole modules.
import init, { alignLines, printWasm } from "playground/app";
import { answerWith } from "./helper.js";

export interface TextRequest {
  application: WebAssembly.Module;
  /** What the function needs beside that. */
  part: WebAssembly.Module | undefined;
  name: "alignLines" | "printWasm";
  argument: unknown;
}

answerWith(async ({ application, part, name, argument }: TextRequest) => {
  const main = (await init({ module_or_path: application })) as unknown as WebAssembly.ModuleImports;
  if (part) await WebAssembly.instantiate(part, { main });
  return name === "alignLines" ? alignLines(argument) : printWasm(argument as Uint8Array);
});
