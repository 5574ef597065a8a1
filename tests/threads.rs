//! Atomic operations and thread-local data, in objects that are linked for a shared memory.

use crate::support::Folder;

const COUNTERS: &str = r#"
    @own = thread_local global i32 7
    @added = global i32 0
    @halves = global double 0.0
    @locked = global i64 0
    @lock = global i8 0
    define i32 @count(i32 %rounds) {
    entry:
      br label %again
    again:
      %round = phi i32 [0, %entry], [%next, %held]
      %mine = call ptr @llvm.threadlocal.address(ptr @own)
      %old = load volatile i32, ptr %mine
      %new = add i32 %old, 1
      store volatile i32 %new, ptr %mine
      atomicrmw add ptr @added, i32 1 monotonic
      atomicrmw fadd ptr @halves, double 0.5 seq_cst
      br label %acquire
    acquire:
      %pair = cmpxchg weak ptr @lock, i8 0, i8 -1 acquire monotonic
      %won = extractvalue { i8, i1 } %pair, 1
      br i1 %won, label %held, label %acquire
    held:
      %plain = load i64, ptr @locked
      %more = add i64 %plain, 1
      store i64 %more, ptr @locked
      store atomic i8 0, ptr @lock release, align 1
      %next = add i32 %round, 1
      %goes.on = icmp ult i32 %next, %rounds
      br i1 %goes.on, label %again, label %done
    done:
      fence seq_cst
      ret i32 %new
    }"#;

const LINK: &str = "in.o --no-entry --shared-memory --import-memory --max-memory=1048576 -o out.wasm \
    --export=count --export=added --export=halves --export=locked --export=__wasm_init_tls";

#[test]
fn threads_share_counters_and_keep_their_own_variables() {
    let folder = Folder::with(&[("in.ll", COUNTERS)]);
    folder.llathe("compile -c -mattr=+atomics in.ll -o in.o").quiet();
    folder.wasm_ld(LINK);
    let script = "
        const module = new WebAssembly.Module(fs.readFileSync('out.wasm'));
        const memory = new WebAssembly.Memory({ initial: 16, maximum: 16, shared: true });
        const { added, halves, locked } = new WebAssembly.Instance(module, { env: { memory } }).exports;
        const work = `const { workerData: { module, memory, block, rounds }, parentPort } = require('worker_threads');
            const { exports } = new WebAssembly.Instance(module, { env: { memory } });
            exports.__wasm_init_tls(block);
            parentPort.postMessage(exports.count(rounds));`;
        const start = (block, rounds) =>
            events.once(new worker_threads.Worker(work, { eval: true, workerData: { module, memory, block, rounds } }), 'message');
        Promise.all([start(500000, 1000000), start(600000, 2000000)]).then((own) => {
            const view = new DataView(memory.buffer);
            const shared = [view.getInt32(added, true), view.getFloat64(halves, true), view.getBigInt64(locked, true)];
            console.log([own, shared].join());
        });";
    assert_eq!(folder.script(script), "1000007,2000007,3000000,1500000,3000000");
}

#[test]
fn an_object_for_one_thread_forbids_a_shared_memory() {
    let folder = Folder::with(&[("in.ll", COUNTERS)]);
    let forbids = |option: &str| {
        folder.llathe(&format!("compile -c {option} in.ll -o in.o")).quiet();
        String::from_utf8_lossy(&folder.read("in.o")).contains("-\nshared-mem")
    };
    assert!(forbids("") && !forbids("-mattr=+atomics"));
}
