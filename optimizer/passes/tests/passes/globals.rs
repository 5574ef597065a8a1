use crate::support::optimize;

#[test]
fn only_unreachable_discardable_globals_go() {
    let text = r#"
        $group = comdat any
        $lost = comdat any
        @table = global [1 x ptr] [ptr getelementptr (i8, ptr @in_table, i32 1)]
        @in_table = internal global i8 0
        @member = linkonce_odr global i8 0, comdat($group)
        @lost = linkonce_odr global i8 0, comdat
        @weak = weak global i8 0
        declare void @undeclared_use()
        define linkonce_odr void @group() comdat { ret void }
        define internal void @ping() { call void @pong() ret void }
        define internal void @pong() { call void @ping() ret void }
        define void @root() { call void @group() ret void }"#;
    let out = optimize("globaldce", text);
    out.has("@in_table =").has("@member =").has("@weak =").has("void @group() comdat");
    out.lacks("lost").lacks("@ping").lacks("@undeclared_use");
}

#[test]
fn internalize_spares_what_is_public() {
    let text = r#"
        $shared = comdat any
        @llvm.used = appending global [1 x ptr] [ptr @used], section "llvm.metadata"
        @used = global i8 0
        @partner = linkonce_odr global i8 0, comdat($shared)
        @secret = hidden global i8 0
        declare void @outside()
        define linkonce_odr void @api_open() comdat($shared) { ret void }
        define void @main() { ret void }
        define weak void @helper() { ret void }"#;
    optimize("internalize<preserve-gv=main;preserve-gv=api_*>", text)
        .counts("internal", 2)
        .has("@secret = internal global")
        .has("define internal void @helper");
}
