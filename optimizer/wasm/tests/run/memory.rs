//! Addresses, frames and block operations.

use crate::harness::{check, instructions, module};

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
