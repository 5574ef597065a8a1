use regex::Regex;
use serde_json::{json, Value};

#[no_mangle]
pub extern "C" fn workload() -> u64 {
    let line = |x: u64| format!("{}.{}.0.7 GET /größe/{}?page={} {}\n", x % 251, x % 13, x % 9001, x % 40, 200 + x % 3);
    let log: String = std::iter::successors(Some(7u64), |x| Some(x * 48271 % 2147483647)).take(100_000).map(line).collect();
    let request = Regex::new(r"(?m)^(\d+(?:\.\d+){3}) \p{Lu}+ /(\w+/\d+)\S* (\d+)$").unwrap();
    let rows: Vec<Value> =
        request.captures_iter(&log).map(|it| json!({"from": &it[1], "path": &it[2], "code": &it[3]})).collect();
    let rows: Value = serde_json::from_str(&Value::from(rows).to_string()).unwrap();
    rows.to_string().bytes().fold(0, |h, b| h.wrapping_mul(31).wrapping_add(b as u64))
}
