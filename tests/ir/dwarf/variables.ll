; A debugger that follows the DWARF finds each variable's value, in each kind of output.
; RUN: clang --target=wasm32 -g -O0 -S -emit-llvm program.c -o plain.ll
; RUN: llathe compile -g -O0 plain.ll -o out.wasm
; RUN: node debugger.js out.wasm
; OUT: half=7 whole=14 total=-3
; OUT: half=8 whole=16 total=-2
; OUT: n=7 pair={53,4294967310} is_odd=1 kind=1 limit=-5 total=-1
; RUN: llathe compile -g -O0 -c plain.ll -o out.o
; RUN: wasm-ld --no-entry --export=run --allow-undefined out.o -o out.wasm
; RUN: node debugger.js out.wasm
; OUT: half=7 whole=14 total=-3
; OUT: half=8 whole=16 total=-2
; OUT: n=7 pair={53,4294967310} is_odd=1 kind=1 limit=-5 total=-1

; In optimized code they are in locals, in pieces or constant. The store to `kind` is gone, and its old value must be too.
; RUN: clang --target=wasm32 -gdwarf-5 -O2 -Xclang -disable-llvm-passes -S -emit-llvm program.c -o optimized.ll
; RUN: llathe compile -g optimized.ll -o out.wasm
; RUN: node debugger.js out.wasm
; CHECK: n=7 pair={8,{{(\?|4294967310)}}} is_odd={{[1?]}} kind=? limit=-5 i=0 half=7 whole={{(14|\?)}} total=-3
; CHECK-NEXT: n=7 pair={29,{{(\?|4294967310)}}} is_odd={{[1?]}} kind=? limit=-5 i=1 half=8 whole={{(16|\?)}} total=-2
; CHECK-NEXT: n=7 pair={53,{{(\?|4294967310)}}} is_odd={{[1?]}} kind=? limit=-5 total=-1
; RUN: llathe compile -g -c optimized.ll -o out.o
; RUN: wasm-ld --no-entry --export=run --allow-undefined out.o -o out.wasm
; RUN: node debugger.js out.wasm
; CHECK: pair={29,{{.*}} kind=? limit=-5 i=1 half=8 {{.*}} total=-2

; Memory that has lost a store is not shown until it is right again.
; RUN: clang --target=wasm32 -g -O2 -Xclang -disable-llvm-passes -S -emit-llvm stores.c
; RUN: llathe compile -g stores.ll -o out.wasm
; RUN: node debugger.js out.wasm
; OUT: n=7 kept=?
; OUT: n=7 kept=8

; FILE: stores.c
void probe(void);
__attribute__((import_name("probe"))) void inspect(__attribute__((noescape)) int*);

int run(int n) {
  int kept = 1;
  probe();
  kept = n + 1;
  inspect(&kept);
  return n;
}

; FILE: program.c
void probe(void);
struct Pair { int first; long long second; };
short total = -3;

static inline int twice(int half) {
  int whole = half * 2;
  total += half == 1000;
  probe();
  return whole + half + (half == total);
}

long long run(int n) {
  struct Pair pair = { n + 1, (1ll << 32) + 2 * n };
  _Bool is_odd = n & 1;
  int kind = 0, limit = -5;
  if (n > 5) kind = 1;
  for (int i = 0; i < n + limit; i++) {
    pair.first += twice(i + n);
    total++;
  }
  probe();
  return pair.first + pair.second + is_odd;
}

; FILE: debugger.js
// Runs a module's `run`, stops in each call of `probe`, and prints the integer variables in scope as DWARF finds them.
const { execFileSync } = require("child_process");
const file = process.argv[2];
const bytes = require("fs").readFileSync(file);

const entries = new Map();
const open = [];
const dump = execFileSync("llvm-dwarfdump", ["--debug-info", file], { encoding: "utf8", maxBuffer: 1 << 30 });
for (const text of dump.split("\n\n")) {
  const [, offset, indent, tag] = /^(0x\w+):( +)DW_TAG_(\w+)/.exec(text) ?? [];
  if (!tag) continue;
  const entry = { tag, children: [] };
  for (const [, name, value] of text.matchAll(/DW_AT_(\w+)\t\((.*?)\)(?=\n +DW_AT|$)/gs)) entry[name] = value;
  open[(indent.length - 3) / 2]?.children.push(entry);
  entries.set(Number(offset), (open[(indent.length - 1) / 2] = entry));
}
const follow = (reference) => reference && entries.get(parseInt(reference));
const field = (entry, name) => entry[name] ?? follow(entry.abstract_origin)?.[name];
const ranges = (text) => [...text.matchAll(/\[(0x\w+), (0x\w+)\)(?:: (.*))?/g)];
const at = (text, pc) => ranges(text).find(([, start, end]) => start <= pc && pc < end);
const covers = (entry, pc) => (entry.ranges ? at(entry.ranges, pc) : entry.low_pc <= pc && pc < entry.high_pc);

function codeStart() {
  let next = 8;
  for (;;) {
    let [id, size, shift] = [bytes[next++], 0, 0];
    do size |= (bytes[next] & 127) << (7 * shift++); while (bytes[next++] > 127);
    if (id === 10) return next;
    next += size;
  }
}

// The bytes that an expression stands for. One that is not known is `undefined`.
function evaluate(text, size, frame) {
  const [stack, result] = [[], []];
  let isValue = false;
  const take = (count) => {
    const top = stack.pop();
    const byte = (index) => isValue ? Number((top >> BigInt(8 * index)) & 255n) : frame.memory[Number(top) + index];
    for (let index = 0; index < count; index++) result.push(top === undefined ? undefined : byte(index));
    isValue = false;
  };
  for (const [name, ...words] of text.split(", ").map((operation) => operation.slice(6).split(" "))) {
    const [a, b] = words.map((word) => (word[0] === "-" ? -BigInt(word.slice(1)) : BigInt(word.replace("+", ""))));
    if (name === "WASM_location") stack.push((a === 0n ? frame.locals : frame.globals)[b]);
    else if (name === "fbreg") stack.push(number(evaluate(frame.base, 4, frame)) + a);
    else if (name === "constu" || name === "addr") stack.push(a);
    else if (name.startsWith("lit")) stack.push(BigInt(name.slice(3)));
    else if (name === "implicit_value") (isValue = true), stack.push(number(words.slice(1)));
    else if (name === "plus_uconst") stack.push(stack.pop() + a);
    else if (name === "plus") stack.push(stack.pop() + stack.pop());
    else if (name === "minus") stack.push(-stack.pop() + stack.pop());
    else if (name === "and") stack.push(stack.pop() & stack.pop());
    else if (name === "stack_value") isValue = true;
    else if (name === "piece") take(Number(a));
    else throw new Error(`cannot evaluate ${text}`);
  }
  if (result.length === 0) take(size);
  return result;
}

const number = (list) => list.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);

function show(type, read, offset = 0) {
  while (type && !type.byte_size && type.tag !== "pointer_type" && type.tag !== "array_type") type = follow(type.type);
  if (type?.tag === "structure_type") {
    const member = (it) => it.data_member_location && show(follow(it.type), read, offset + Number(it.data_member_location));
    return `{${type.children.map(member)}}`;
  } else if (!/signed|boolean/.test(type?.encoding)) return undefined;
  const size = Number(type.byte_size);
  const own = read(offset + size).slice(offset, offset + size);
  if (own.length < size || own.includes(undefined)) return "?";
  return String(type.encoding.includes("_signed") ? BigInt.asIntN(8 * size, number(own)) : number(own));
}

function variables(scope, pc, frame) {
  frame = { ...frame, base: scope.frame_base ?? frame.base };
  return scope.children.flatMap((entry) => {
    if (entry.tag !== "variable" && entry.tag !== "formal_parameter") return covers(entry, pc) ? variables(entry, pc, frame) : [];
    const place = entry.location?.includes("[") ? at(entry.location, pc)?.[3] : entry.location;
    const value = show(follow(field(entry, "type")), (size) => (place ? evaluate(place, size, frame) : []));
    return value ? `${JSON.parse(field(entry, "name"))}=${value}` : [];
  });
}

const session = new (require("inspector").Session)();
session.connect();
session.post("Debugger.enable");
function properties({ objectId }) {
  let found;
  session.post("Runtime.getProperties", { objectId, ownProperties: true }, (_, { result }) => (found = result));
  return found;
}
const named = (object, name) => properties(object).find((property) => property.name === name)?.value;
function values(object) {
  const value = (property) => /^-?\d+/.exec(named(property.value, "value").description)?.[0] ?? 0;
  return object ? properties(object).map((property) => BigInt(value(property))) : [];
}
session.on("Debugger.paused", ({ params: { callFrames: [, { location, scopeChain }] } }) => {
  const scope = (type) => scopeChain.find((it) => it.type === type).object;
  const [locals, globals] = [scope("local"), named(scope("module"), "globals")].map(values);
  const frame = { locals, globals, memory: new Uint8Array(e.memory.buffer) };
  const units = [...entries.values()].filter((entry) => entry.tag === "compile_unit");
  console.log(units.flatMap((unit) => variables(unit, location.columnNumber - codeStart(), frame)).join(" "));
});
const e = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { probe() { debugger; } } }).exports;
e.run(7);
