// Share links: `#v1=` and then the work as JSON, deflated, in URL-safe Base64.
const VERSION = 1;
/** A link is refused if it unpacks to more bytes than this. */
const LARGEST = 64 << 20;

function toBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
}

/** Feeds a stream in pieces with a pause after each, as it does its work on the page's thread. */
function paced(bytes: Uint8Array<ArrayBuffer>, piece: number): ReadableStream<BufferSource> {
  let at = 0;
  return new ReadableStream({
    async pull(controller) {
      if (at >= bytes.length) return controller.close();
      if (at > 0) await new Promise((resolve) => setTimeout(resolve));
      controller.enqueue(bytes.subarray(at, (at += piece)));
    },
  });
}

export async function encodeFragment(work: unknown): Promise<string> {
  const packed = paced(new TextEncoder().encode(JSON.stringify(work)), 256 << 10).pipeThrough(new CompressionStream("deflate"));
  return `#v${VERSION}=${toBase64(new Uint8Array(await new Response(packed).arrayBuffer()))}`;
}

export function isLink(fragment: string): boolean {
  return /^#v\d+=/.test(fragment);
}

export async function decodeFragment(fragment: string): Promise<unknown> {
  const [prefix = "", version] = /^#v(\d+)=/.exec(fragment) ?? [];
  if (Number(version) !== VERSION) throw new Error(`it has format version ${version}, and this playground reads version ${VERSION}`);
  let [json, size] = ["", 0];
  try {
    const reader = paced(fromBase64(fragment.slice(prefix.length)), 16 << 10).pipeThrough(new DecompressionStream("deflate")).getReader();
    const decoder = new TextDecoder();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      if ((size += part.value.length) > LARGEST) throw new RangeError();
      json += decoder.decode(part.value, { stream: true });
    }
    return JSON.parse(json);
  } catch (cause) {
    throw new Error(size > LARGEST ? "it holds more than 64 MiB" : "it is damaged or cut short", { cause });
  }
}
