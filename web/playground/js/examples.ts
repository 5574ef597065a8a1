// The examples, which `cargo xtask examples` generates from the programs beside them, unless they are written in IR.
import catalogue from "../examples/catalogue.json";

const files = import.meta.glob<string>("../examples/*.{ll,c,rs,py}", { query: "?raw", import: "default", eager: true });

export function examples() {
  const read = (name: string) => files[`../examples/${name}`];
  return catalogue.map((example) => ({ ...example, program: read(example.file), ir: read(example.file.replace(/\.\w+$/, ".ll")) }));
}
