// What the application needs of the browser that is shorter to say here than through web-sys.

export function download(name: string, contents: BlobPart, type: string): void {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A drawing as a file of its own. Few programs but browsers know CSS's variables, so its styles become attributes. */
export function serializeSvg(svg: SVGSVGElement): string {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const style = copy.querySelector("style");
  const rules = style?.textContent.replace(/\/\*.*?\*\//gs, "").replace(/var\([^,]*, ([^)]*)\)/g, "$1") ?? "";
  style?.remove();
  for (const [, selector = "", declarations = ""] of rules.matchAll(/([^{}]+)\{([^}]*)\}/g)) {
    for (const [, name = "", value = ""] of declarations.matchAll(/([\w-]+): ([^;]*);/g)) {
      copy.querySelectorAll(selector).forEach((element) => element.setAttribute(name, value));
    }
  }
  copy.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
  return new XMLSerializer().serializeToString(copy);
}

export async function copy(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}

const LARGEST_FILE = 128 << 20;

/** The text of a file. Bitcode goes through `disassemble`. */
export async function readFile(file: File, disassemble: (bitcode: Uint8Array) => Promise<string>): Promise<string> {
  if (file.size > LARGEST_FILE) throw new Error("it is larger than 128 MiB");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const magic = Array.from(bytes.subarray(0, 4), (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (["4243c0de", "dec0170b"].includes(magic)) return disassemble(bytes);
  if (bytes.subarray(0, 4096).includes(0)) throw new Error("it is not text");
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Tells of an element's size now and at each change, until the function that it gives is called. */
export function watchSize(element: Element, listener: (width: number, height: number) => void): () => void {
  const observer = new ResizeObserver(() => listener(element.clientWidth, element.clientHeight));
  observer.observe(element);
  return () => observer.disconnect();
}

/** Scrolls a list, and not the page, so that its chosen item shows. */
export function showChosen(list: HTMLElement): void {
  const item = list.querySelector('[aria-selected="true"]')?.getBoundingClientRect();
  const frame = list.getBoundingClientRect();
  if (!item) return;
  list.scrollTop += Math.min(item.top - frame.top, 0) + Math.max(item.bottom - frame.bottom, 0);
  list.scrollLeft += Math.min(item.left - frame.left, 0) + Math.max(item.right - frame.right, 0);
}

/** Scrolls to an element, unless its first lines are in view. */
export function showStart(element: HTMLElement): void {
  const SOME_LINES = 60;
  const bottom = Math.min(innerHeight, element.closest(".scroll")?.getBoundingClientRect().bottom ?? Infinity);
  if (element.getBoundingClientRect().top + SOME_LINES > bottom) element.scrollIntoView({ block: "nearest" });
}

export function focus(id: string): void {
  document.getElementById(id)?.focus();
}

export function scrollTo(id: string): void {
  document.getElementById(id)?.scrollIntoView({ block: "nearest" });
}

/** Tells of each key that is not typed into something, until the function that it gives is called. */
export function watchKeys(listener: (event: KeyboardEvent) => void): () => void {
  const watch = (event: KeyboardEvent) => {
    // Some keyboards have brackets under AltGr, which is Ctrl and Alt.
    if (event.defaultPrevented || event.metaKey || (event.ctrlKey && !event.altKey)) return;
    const fields = `dialog, textarea, input:not([type=checkbox]), .cm-content${/^\w$/.test(event.key) ? ", select" : ""}`;
    if (!(event.target as Element).closest(fields)) listener(event);
  };
  document.addEventListener("keydown", watch);
  return () => document.removeEventListener("keydown", watch);
}

export function isNarrow(): boolean {
  return innerWidth < 1200;
}
