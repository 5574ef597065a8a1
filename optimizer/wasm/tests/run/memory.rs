//! Addresses, frames and block operations.

use crate::harness::{check, check_wasm, instructions, module};

#[test]
fn an_offset_that_may_wrap_is_not_left_to_the_load() {
    let ir = "@array = global [4 x i32] [i32 10, i32 20, i32 30, i32 40]
        define i32 @wrapping(ptr %p) {
          %q = getelementptr i8, ptr %p, i32 24
          %r = load i32, ptr %q
          ret i32 %r
        }
        define i32 @from_the_middle(i32 %i) {
          %q = getelementptr inbounds i32, ptr getelementptr inbounds (i8, ptr @array, i32 8), i32 %i
          %r = load i32, ptr %q
          ret i32 %r
        }
        define i32 @narrow_index(i32 %i) {
          %byte = trunc i32 %i to i8
          %q = getelementptr i32, ptr getelementptr (i8, ptr @array, i32 12), i8 %byte
          %r = load i32, ptr %q
          ret i32 %r
        }";
    check(
        ir,
        &[("wrapping(-8)", 0), ("from_the_middle(-2)", 10), ("from_the_middle(1)", 40), ("narrow_index(0x1fe)", 20)],
    );
}

#[test]
fn integers_of_odd_sizes_touch_only_their_own_bytes() {
    for bytes in [3, 5, 6, 7] {
        let bits = 8 * bytes;
        let ir = format!(
            "define i64 @f(ptr %p, i64 %x) {{
              store i64 -1, ptr %p
              %narrow = trunc i64 %x to i{bits}
              store i{bits} %narrow, ptr %p
              %whole = load i64, ptr %p
              %again = load i{bits}, ptr %p
              %wide = zext i{bits} %again to i64
              %r = xor i64 %whole, %wide
              ret i64 %r
            }}"
        );
        check(&ir, &[("f(16, 0x0123456789abcdefn)", -1i64 << bits)]);
    }
}

#[test]
fn block_operations_of_every_small_length_match_javascript() {
    for features in ["+simd128", "-simd128"] {
        let (mut ir, mut cases) = (format!("attributes #0 = {{ \"target-features\"=\"{features}\" }}\n"), Vec::new());
        for n in (0..36).chain([63, 64, 65, 127, 128, 129, 200]) {
            ir += &format!(
                "define void @f{n}(ptr %a, ptr %b, ptr %c, ptr %d, i8 %byte) #0 {{
                  call void @llvm.memcpy.p0.p0.i32(ptr %c, ptr %a, i32 {n}, i1 false)
                  call void @llvm.memmove.p0.p0.i32(ptr %b, ptr %a, i32 {n}, i1 false)
                  call void @llvm.memset.p0.i32(ptr %d, i8 %byte, i32 {n}, i1 false)
                  call void @llvm.memset.p0.i64(ptr inttoptr (i32 768 to ptr), i8 -86, i64 {n}, i1 false)
                  ret void
                }}\n"
            );
            let expression = format!(
                "(() => {{
                  const ours = new Uint8Array(memory.buffer, 0, 1024);
                  ours.forEach((_, i) => ours[i] = i * 7);
                  const theirs = ours.slice().copyWithin(256, 1, 1 + {n}).copyWithin(4, 1, 1 + {n});
                  f{n}(1, 4, 256, 512, 0x1234);
                  return theirs.fill(0x34, 512, 512 + {n}).fill(0xaa, 768, 768 + {n}).join() === ours.join();
                }})()"
            );
            cases.push((expression, true));
        }
        check(&ir, &cases);
    }
}

#[test]
fn an_empty_copy_may_have_any_pointers() {
    let ir = "define i32 @f(ptr %to, ptr %from, i32 %n) {
          %shifted = getelementptr i8, ptr %to, i32 1
          call void @llvm.memcpy.p0.p0.i32(ptr %shifted, ptr %from, i32 %n, i1 false)
          %r = ptrtoint ptr %shifted to i32
          ret i32 %r
        }";
    check(ir, &[("f(-100, -200, 0)", "-99"), ("f(-100, -200, 1)", "trap")]);
}

#[test]
fn frames_are_aligned_and_given_back() {
    let ir = "declare i32 @see(ptr)
        define i32 @top() { %p = call ptr @llvm.stacksave.p0()  %r = ptrtoint ptr %p to i32  ret i32 %r }
        define i32 @aligned() {
          %small = alloca i8
          %big = alloca i32, align 256
          call i32 @see(ptr %small)
          %r = call i32 @see(ptr %big)
          ret i32 %r
        }
        define i32 @dynamic(i32 %n) {
          %fixed = alloca i32
          store i32 7, ptr %fixed
          %saved = call ptr @llvm.stacksave.p0()
          %first = alloca i16, i32 %n, align 64
          %bytes = shl i32 %n, 1
          call void @llvm.memset.p0.i32(ptr %first, i8 -1, i32 %bytes, i1 false)
          call void @llvm.stackrestore.p0(ptr %saved)
          %second = alloca i16, i32 %n, align 64
          %same = icmp eq ptr %first, %second
          %address = ptrtoint ptr %first to i32
          %misaligned = and i32 %address, 63
          %kept = load i32, ptr %fixed
          %sum = add i32 %kept, %misaligned
          %r = select i1 %same, i32 %sum, i32 -1
          ret i32 %r
        }";
    check(ir, &[("aligned() % 256", 0), ("dynamic(33)", 7), ("top()", 1 << 20)]);
}

#[test]
fn allocas_share_memory_only_if_their_lives_are_apart() {
    let ir = "declare i32 @see(ptr)
        define i32 @f(i1 %overlap) {
          %a = alloca [100 x i8]
          %b = alloca [100 x i8]
          %c = alloca [100 x i8]
          call void @llvm.lifetime.start.p0(ptr %a)
          %pa = call i32 @see(ptr %a)
          call void @llvm.lifetime.end.p0(ptr %a)
          call void @llvm.lifetime.start.p0(ptr %b)
          %pb = call i32 @see(ptr %b)
          br i1 %overlap, label %last, label %end
        end:
          call void @llvm.lifetime.end.p0(ptr %b)
          br label %last
        last:
          call void @llvm.lifetime.start.p0(ptr %c)
          %pc = call i32 @see(ptr %c)
          %shared = sub i32 %pb, %pa
          %apart = sub i32 %pc, %pb
          %r = add i32 %shared, %apart
          ret i32 %r
        }";
    check(ir, &[("f(1)", 100)]);
}

#[test]
fn a_leaf_leaves_the_stack_pointer_alone() {
    let wasm =
        module("define i32 @f(i32 %x) { %p = alloca i32  store i32 %x, ptr %p  %r = load i32, ptr %p  ret i32 %r }");
    assert!(!instructions(&wasm).contains(&"GlobalSet".to_owned()));
    check_wasm(&wasm, &[("f(9)", 9)]);
}

#[test]
fn memory_grows_and_a_stack_overflow_traps() {
    let ir = "define i32 @grow() {
          %before = call i32 @llvm.wasm.memory.size.i32(i32 0)
          call i32 @llvm.wasm.memory.grow.i32(i32 0, i32 3)
          %after = call i32 @llvm.wasm.memory.size.i32(i32 0)
          %r = sub i32 %after, %before
          ret i32 %r
        }
        define void @deep() {
          %p = alloca [100000 x i8]
          store volatile i8 1, ptr %p
          call void @deep()
          ret void
        }";
    check(ir, &[("grow()", "3"), ("deep()", "trap")]);
}

#[test]
fn neighbouring_constant_stores_are_joined_unless_something_looks_in_between() {
    let ir = |between: &str| {
        format!(
            "define i32 @f(ptr %p, ptr %q) {{
              %p1 = getelementptr inbounds i8, ptr %p, i32 1
              %p2 = getelementptr inbounds i8, ptr %p, i32 2
              store i8 -2, ptr %p1
              {between}
              store i16 -3, ptr %p2
              store i8 4, ptr %p
              %r = load i32, ptr %p
              ret i32 %r
            }}"
        )
    };
    assert_eq!(instructions(&module(&ir(""))).iter().filter(|name| name.contains("Store")).count(), 1);
    check(&ir(""), &[("f(16, 17)", 0xfffd_fe04_u32 as i32)]);
    for between in ["store i8 9, ptr %q", "store i16 2304, ptr %p"] {
        check(&ir(between), &[("f(16, 17)", 0xfffd_0904_u32 as i32)]);
    }
}
