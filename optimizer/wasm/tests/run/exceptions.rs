//! Shapes of exception handling that clang's output seldom has. The end-to-end tests compile real programs.

use crate::harness::{check, refusal};

fn function(body: &str) -> String {
    format!(
        r#"declare void @llvm.wasm.throw(i32, ptr)
        declare ptr @llvm.wasm.get.exception(token)
        define internal i32 @fail.if(i1 %fails, i32 %x) {{
          br i1 %fails, label %throw, label %return
        throw:
          %payload = inttoptr i32 %x to ptr
          call void @llvm.wasm.throw(i32 0, ptr %payload)
          unreachable
        return:
          ret i32 %x
        }}
        define i32 @f(i1 %fails, i32 %x) "target-features"="+exception-handling" personality ptr null {{
        entry:
          {body}
        }}"#
    )
}

#[test]
fn what_both_ways_out_of_a_call_need_is_computed_before_it() {
    let body = "%shared = mul i32 %x, 1000003
          %result = invoke i32 @fail.if(i1 %fails, i32 %x) to label %returned unwind label %cleanup
        returned:
          %sum = add i32 %result, %shared
          ret i32 %sum
        cleanup:
          %pad = cleanuppad within none []
          cleanupret from %pad unwind label %dispatch
        dispatch:
          %switch = catchswitch within none [label %handler] unwind to caller
        handler:
          %catch = catchpad within %switch [ptr null]
          catchret from %catch to label %caught
        caught:
          ret i32 %shared";
    check(&function(body), &[("f(0, 2)", 2000008), ("f(1, 2)", 2000006)]);
}

#[test]
fn a_handler_can_head_a_loop_and_be_entered_from_it() {
    let body = "invoke i32 @fail.if(i1 %fails, i32 %x) to label %done unwind label %dispatch
        dispatch:
          %total = phi i32 [0, %entry], [%sum, %again]
          %switch = catchswitch within none [label %handler] unwind to caller
        handler:
          %catch = catchpad within %switch [ptr null]
          %payload = call ptr @llvm.wasm.get.exception(token %catch)
          catchret from %catch to label %again
        again:
          %number = ptrtoint ptr %payload to i32
          %sum = add i32 %total, %number
          %less = sub i32 %number, 1
          %goes.on = icmp ne i32 %less, 0
          invoke i32 @fail.if(i1 %goes.on, i32 %less) to label %done unwind label %dispatch
        done:
          %r = phi i32 [-1, %entry], [%sum, %again]
          ret i32 %r";
    check(&function(body), &[("f(0, 4)", -1), ("f(1, 4)", 10)]);
}

#[test]
fn the_pads_of_other_personalities_are_refused() {
    let body = |handlers: &str, arguments: &str| {
        function(&format!(
            "invoke i32 @fail.if(i1 %fails, i32 %x) to label %done unwind label %dispatch
            dispatch: %switch = catchswitch within none [{handlers}] unwind to caller
            first: %a = catchpad within %switch [{arguments}]  catchret from %a to label %done
            second: %b = catchpad within %switch [ptr null]  catchret from %b to label %done
            done: ret i32 0"
        ))
    };
    assert!(refusal(&body("label %first, label %second", "ptr null")).contains("only one handler"));
    assert!(refusal(&body("label %first, label %second", "ptr null, i32 64")).contains("constant pointer"));
}
