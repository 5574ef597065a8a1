// A worker with a second instance of the application, for its functions on whole modules.
import init, { alignLines, printWasm } from "playground/app";
import { answerWith } from "./helper.js";

export interface TextRequest {
  application: WebAssembly.Module;
  name: "alignLines" | "printWasm";
  argument: unknown;
}

answerWith(async ({ application, name, argument }: TextRequest) => {
  await init({ module_or_path: application });
  return name === "alignLines" ? alignLines(argument) : printWasm(argument as Uint8Array);
});
