// A Vite plugin that writes the manual into the site: README.md, docs/*.md, and every file that they link to.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { posix } from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

const FRONT = "README.md";
const STYLES = ["web/playground/css/theme.css", "web/playground/css/manual.css"];
const ICON = "web/playground/icon.svg";

const inCheckout = (path) => new URL(`../../${path}`, import.meta.url);
const read = (path) => readFileSync(inCheckout(path), "utf8");
const escape = (text) => text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);
const isPicture = (path) => /\.(png|svg|jpg)$/.test(path);

/** Where a file of the checkout is in the site. Source files become pages too, as hosts would offer them for download. */
function placeOf(path) {
  if (path === FRONT) return "manual/index.html";
  return `manual/${isPicture(path) ? path : `${path.replace(/\.md$/, "")}.html`}`;
}

const wayTo = (place, from) => encodeURI(posix.relative(posix.dirname(placeOf(from)), place));

/** The HTML of a Markdown file. The files that it links to are added to `wanted`. */
function render(path, wanted) {
  const walkTokens = (token) => {
    if (!["link", "image"].includes(token.type) || /^(\w+:|#)/.test(token.href)) return;
    const [, file, anchor] = /^([^#]*)(.*)/.exec(token.href);
    const target = posix.join(posix.dirname(path), decodeURI(file));
    if (target.startsWith("..") || !statSync(inCheckout(target), { throwIfNoEntry: false })?.isFile()) {
      throw new Error(`${path} links to ${token.href}, which is no file of the checkout`);
    }
    wanted.add(target);
    token.href = wayTo(placeOf(target), path) + anchor;
  };
  // The pages have no HTML but comments, so `default<O2>` is text.
  const html = ({ text }) => (text.startsWith("<!--") ? "" : escape(text));
  const body = new Marked(gfmHeadingId(), { walkTokens, renderer: { html } }).parse(read(path));
  // What is too wide scrolls by itself, also by keyboard.
  return body.replace(/<(table|pre)>/g, '<$1 tabindex="0">');
}

function page(path, wanted) {
  const body = path.endsWith(".md") ? render(path, wanted) : `<h1>${escape(path)}</h1>\n<pre tabindex="0">${escape(read(path))}</pre>`;
  const title = /<h1.*?>(.*?)<\/h1>/.exec(body)?.[1].replace(/<.*?>/g, "") ?? escape(path);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8" />
<meta name="viewport" content="width=device-width, initial-scale=1" />
<meta http-equiv="Content-Security-Policy" content="default-src 'self' 'unsafe-inline'" />
<title>${path === FRONT ? "" : `${title} · `}llathe manual</title>
<link rel="icon" href="${wayTo(placeOf(ICON), path)}" />
<link rel="stylesheet" href="${wayTo("manual/manual.css", path)}" />
<script>try { document.documentElement.dataset.theme = localStorage.getItem("llathe-theme"); } catch {}</script>
</head>
<body>
<nav>
<a href="${wayTo(placeOf(FRONT), path)}">llathe manual</a>
<a href="${wayTo(placeOf(FRONT), path)}#documentation">Contents</a>
<a href="${wayTo("index.html", path)}">Playground</a>
</nav>
<main>
${body}</main>
</body>
</html>
`;
}

export const manual = {
  name: "manual",
  generateBundle() {
    const docs = readdirSync(inCheckout("docs")).filter((name) => name.endsWith(".md"));
    // It grows while it is walked.
    const wanted = new Set([FRONT, ICON, ...docs.map((name) => `docs/${name}`)]);
    for (const path of wanted) {
      this.emitFile({ type: "asset", fileName: placeOf(path), source: isPicture(path) ? readFileSync(inCheckout(path)) : page(path, wanted) });
    }
    this.emitFile({ type: "asset", fileName: "manual/manual.css", source: STYLES.map(read).join("\n") });
  },
};
