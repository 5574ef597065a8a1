// A worker with a second instance of the application, for its functions on whole modules.
import init, { alignLines, lineOffsets, printWasm } from "playground/app";
import { answerWith } from "./helper.js";

export interface TextRequest {
  application: WebAssembly.Module;
  /** What the function needs beside that. */
  part: WebAssembly.Module | undefined;
  name: "alignLines" | "lineOffsets" | "printWasm";
  argument: unknown;
}

answerWith(async ({ application, part, name, argument }: TextRequest) => {
  const main = (await init({ module_or_path: application })) as unknown as WebAssembly.ModuleImports;
  if (part) await WebAssembly.instantiate(part, { main });
  return name === "alignLines" ? alignLines(argument) : { lineOffsets, printWasm }[name](argument as Uint8Array);
});
