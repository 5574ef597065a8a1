// The host for the modules that the tests run. See `run` in harness.rs.
/* exported instantiate, show */
const calls = [];

function provide({ module, name, kind }) {
  switch (kind) {
    case "memory":
      return new WebAssembly.Memory({ initial: 32 });
    case "table":
      return new WebAssembly.Table({ initial: 1024, element: "anyfunc" });
    case "global":
      return new WebAssembly.Global({ value: "i32", mutable: true }, 32 << 16);
    default:
      return (...args) => {
        calls.push(`${module === "env" ? "" : `${module}.`}${name}(${args})`);
        return args[0];
      };
  }
}

function instantiate(hex) {
  const module = new WebAssembly.Module(Buffer.from(hex, "hex"));
  const imports = {};
  for (const entry of WebAssembly.Module.imports(module)) {
    (imports[entry.module] ??= {})[entry.name] = provide(entry);
  }
  const { exports } = new WebAssembly.Instance(module, imports);
  return { ...exports, exports, imports, module };
}

function show(evaluate) {
  try {
    console.log(String(evaluate()));
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    console.log("trap");
  }
}
