; A second exception leaves a cleanup. The next cleanup runs, and the first exception never goes on in its place.
; RUN: llathe compile -O0 --exceptions=standard %s -o out.wasm
; RUN: call-with out.wasm { work(n) { console.log(n); if (n < 3) throw Error(n) } } => try { e.f() } catch (it) { it.message }
; OUT: 1
; OUT: 2
; OUT: 3
; OUT: 2
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call-with out.wasm { work(n) { console.log(n); if (n < 3) throw Error(n) } } => try { e.f() } catch (it) { it.message }
; OUT: 1
; OUT: 2
; OUT: 3
; OUT: unreachable
declare void @work(i32)

define void @f() personality ptr null {
  invoke void @work(i32 1) to label %fine unwind label %inner
fine:
  ret void
inner:
  %first = cleanuppad within none []
  invoke void @work(i32 2) ["funclet"(token %first)] to label %cleaned unwind label %outer
cleaned:
  cleanupret from %first unwind label %outer
outer:
  %second = cleanuppad within none []
  call void @work(i32 3) ["funclet"(token %second)]
  cleanupret from %second unwind to caller
}
