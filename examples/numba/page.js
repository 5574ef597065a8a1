const [source, button, status, canvas] = ["#source", "button", "#status", "canvas"].map((name) => document.querySelector(name));
const worker = new Worker("worker.js", { type: "module" });

function say(text, isError = false) {
  status.textContent = text;
  status.classList.toggle("error", isError);
}

function run() {
  button.disabled = true;
  for (const cell of document.querySelectorAll("td")) cell.textContent = "";
  worker.postMessage({ source: source.value, width: canvas.width, height: canvas.height });
}

function show({ seconds, isSame, pixels }) {
  for (const [name, value] of Object.entries(seconds)) {
    document.getElementById(name).textContent = `${(value * 1000).toFixed(value < 0.1 ? 1 : 0)} ms`;
  }
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels), canvas.width), 0, 0);
  // A browser's clock may tick only every 0.1 ms.
  const ratio = (seconds.python / Math.max(seconds.njit, 1e-4)).toFixed(0);
  say(`${isSame ? "Both give the same result" : "The results differ"}, and @njit is ${ratio} times as fast.`);
}

worker.onmessage = ({ data: { progress, result, error } }) => {
  button.disabled = Boolean(progress);
  if (result) show(result);
  else say(progress ?? error, Boolean(error));
};
worker.onerror = () => say("The worker did not start. Serve this page with `cargo xtask serve-numba`.", true);
button.onclick = run;
run();
