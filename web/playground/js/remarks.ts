// Remarks as they are shown and searched. A large module has many, so this is only done for those that are needed.
import type { Remark, Trace } from "llathe/worker";
import { readableName } from "playground/app";

/** A mangled name, or the number of an unnamed function between quotes. */
const NAME = /\b_+[ZR][\w$.]*[\w$]|(?<=')\d+(?=')/g;

/** The message, with its functions named as in the menus. */
export function shownMessage({ message }: Remark, readable = readableName): string {
  return message.replaceAll("`", "").replace(NAME, (name) => readable(name));
}

const searchedTexts = new WeakMap<Remark[], string[]>();

/** All that each remark's row shows, and the names as the IR has them, in lower case. */
function searched(remarks: Remark[]): string[] {
  const names = new Map<string, string>();
  const readable = (name: string) => names.get(name) ?? names.set(name, readableName(name)).get(name) ?? name;
  const texts = searchedTexts.get(remarks) ?? remarks.map((remark) => {
    const { kind, pass, function: name, message, line, location: at } = remark;
    const places = [line && `line:${line}:`, at && `${at.file}:${at.line}:${at.column}`];
    return [kind, pass, name, readable(name), message, shownMessage(remark, readable), ...places].join(" ").toLowerCase();
  });
  searchedTexts.set(remarks, texts);
  return texts;
}

/** How many remarks match, and the first of them as they are shown. As many more may be of `place`, a file and a line. */
export function selectRemarks({ remarks }: Trace, kind: string, query: string, limit: number, place: string) {
  // "Line 12" is one word, or it would find any 12.
  const words = query.toLowerCase().replace(/\bline\s+(\d+)/g, "line:$1:").split(/\s+/).filter(Boolean);
  const texts = words.length > 0 ? searched(remarks) : [];
  const chosen = remarks.filter((remark, index) => (!kind || remark.kind === kind) && words.every((word) => texts[index]?.includes(word)));
  chosen.sort((a, b) => (a.line ?? Number.MAX_VALUE) - (b.line ?? Number.MAX_VALUE));
  const further = place ? chosen.slice(limit).filter(({ location: at }) => `${at?.file}:${at?.line}` === place) : [];
  return [chosen.length, [...chosen.slice(0, limit), ...further.slice(0, limit)].map((remark) => ({ ...remark, message: shownMessage(remark) }))];
}
