// The page, as a visitor finds their way on it: by roles and names.
import { readFile } from "node:fs/promises";

export class Playground {
  constructor(page) {
    this.page = page;
    this.input = this.role("textbox", "Input IR");
    this.pipeline = this.role("textbox", "Pipeline");
    this.output = this.role("textbox", "Output");
    this.steps = this.role("listbox", "Steps");
    this.diff = this.role("listbox", "Diff");
    this.name = page.getByRole("banner").getByRole("heading", { level: 2 });
    this.alert = page.getByRole("alert");
  }

  role(role, name) {
    return this.page.getByRole(role, { name, exact: true });
  }

  click(name) {
    return this.role("button", name).click();
  }

  async open(url) {
    await this.page.goto(url);
    await this.settled();
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  /** Waits until no view is working. */
  async settled() {
    await this.role("region", "Results").waitFor();
    await this.page.locator('[aria-busy="true"]').first().waitFor({ state: "detached" });
  }

  /** Waits until the Check view has its last verdicts. */
  async checked() {
    await this.role("status", "Verdicts on the pipeline").getByText(/change/).waitFor();
    await this.page.getByRole("progressbar", { includeHidden: true }).first().waitFor({ state: "detached" });
  }

  async tab(name) {
    await this.page.getByRole("tab", { name: new RegExp(`^${name}`) }).click();
    await this.settled();
  }

  async choose(menu, label) {
    await this.role("combobox", menu).selectOption({ label });
    await this.settled();
  }

  async enter(ir, pipeline) {
    await this.input.press("Control+a");
    await this.page.keyboard.insertText(ir);
    if (pipeline !== undefined) await this.pipeline.fill(pipeline);
    await this.pipeline.blur();
    await this.settled();
  }

  /** Chooses a row of the list of steps: 0 is the input, and 1 is step 0. */
  async step(number) {
    await this.steps.getByRole("option").nth(number).click();
    await this.settled();
  }

  async drop(name, contents) {
    const dataTransfer = await this.page.evaluateHandle(([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }, [name, Array.from(Buffer.from(contents))]);
    await this.input.dispatchEvent("drop", { dataTransfer });
  }

  async #documents() {
    if ((await this.role("button", "Documents").getAttribute("aria-expanded")) === "false") await this.click("Documents");
    await this.settled();
    return this.role("list", "Your documents");
  }

  async documentNames() {
    return (await this.#documents()).locator(".name").allInnerTexts();
  }

  async openDocument(name) {
    await (await this.#documents()).getByRole("button", { name, exact: true }).click();
    await this.settled();
  }

  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(button)]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }
}
