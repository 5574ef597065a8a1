; A type's clause gets what the personality routine matches, and `catch ptr null` gets the rest, from JavaScript too.
; RUN: llathe compile %s -o out.wasm
; RUN: call-with out.wasm { host() { throw "stop" } } => [0, 1, 2, 3].map(e.outer).concat(e.cleanups())
; OUT: 0,10,20,20,3
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call-with out.wasm { host() { throw "stop" } } => [0, 1, 2, 3].map(e.outer).concat(e.cleanups())
; OUT: 0,10,20,20,3
; RUN: llathe compile -O0 --exceptions=standard %s -o out.wasm
; RUN: call-with out.wasm { host() { throw "stop" } } => [0, 1, 2, 3].map(e.outer).concat(e.cleanups())
; OUT: 0,10,20,20,3
target triple = "wasm32-unknown-unknown"

@type = constant i8 0
@count = global i32 0
@__wasm_lpad_context = global [3 x i32] zeroinitializer

declare void @host()
declare void @llvm.wasm.throw(i32, ptr)
declare i32 @llvm.eh.typeid.for.p0(ptr)
declare i32 @__gxx_personality_v0(...)

; The payload 1 has the first type of the table, and no other has any.
define i32 @_Unwind_CallPersonality(ptr %payload) {
  %matches = icmp eq ptr %payload, inttoptr (i32 1 to ptr)
  %selector = zext i1 %matches to i32
  store i32 %selector, ptr getelementptr (i8, ptr @__wasm_lpad_context, i32 8)
  ret i32 0
}

define i32 @cleanups() {
  %count = load i32, ptr @count
  ret i32 %count
}

define internal void @thrower(i32 %which) {
  switch i32 %which, label %own [ i32 0, label %done  i32 3, label %foreign ]
own:
  %payload = inttoptr i32 %which to ptr
  call void @llvm.wasm.throw(i32 0, ptr %payload)
  unreachable
foreign:
  call void @host()
  br label %done
done:
  ret void
}

define internal i32 @inner(i32 %which) personality ptr @__gxx_personality_v0 {
  invoke void @thrower(i32 %which) to label %fine unwind label %pad
fine:
  ret i32 0
pad:
  %exception = landingpad { ptr, i32 } cleanup catch ptr @type
  %count = load i32, ptr @count
  %more = add i32 %count, 1
  store i32 %more, ptr @count
  %selector = extractvalue { ptr, i32 } %exception, 1
  %id = call i32 @llvm.eh.typeid.for.p0(ptr @type)
  %matches = icmp eq i32 %selector, %id
  br i1 %matches, label %caught, label %onward
caught:
  ret i32 10
onward:
  resume { ptr, i32 } %exception
}

define i32 @outer(i32 %which) personality ptr @__gxx_personality_v0 {
  %result = invoke i32 @inner(i32 %which) to label %fine unwind label %pad
fine:
  ret i32 %result
pad:
  landingpad { ptr, i32 } catch ptr null
  ret i32 20
}
