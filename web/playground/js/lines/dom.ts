/** An element. Strings among its children stay text. */
export function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: Partial<HTMLElementTagNameMap[Tag]>, ...children: (Node | string)[]) {
  const element: HTMLElementTagNameMap[Tag] = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
