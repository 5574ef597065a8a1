// Orders functions so that similar ones are neighbours, as gzip only finds repeats within 32 KB.
import { bodiesOf, functionsOf } from "./functions.mjs";

/** A call of one of the first so many functions takes a byte less. */
const SHORT_INDICES = 128;
/** How many bytes make a fragment. */
const FRAGMENT = 6;
/** A fragment that more functions have is near in any order. */
const COMMON = 200;
/** How much of its likeness to the placed functions a candidate loses with each kilobyte. */
const FADING = 0.8;

function fragments(body) {
  const found = new Set();
  for (let start = 0; start + FRAGMENT <= body.length; start++) {
    let hash = 0;
    for (let at = start; at < start + FRAGMENT; at++) hash = Math.imul(hash ^ body[at], 0x9e3779b1) >>> 2;
    found.add(hash);
  }
  return found;
}

/** The indices of the bodies. Each is the one that has most in common with those just before it. */
function orderBySimilarity(bodies) {
  const sets = bodies.map(fragments);
  const owners = new Map();
  for (const [index, set] of sets.entries()) {
    for (const fragment of set) (owners.get(fragment) ?? owners.set(fragment, []).get(fragment)).push(index);
  }
  const shared = new Float64Array(bodies.length);
  const likeness = (index) => shared[index] / (sets[index].size + 1);
  const [order, left] = [[], [...bodies.keys()]];
  while (left.length > 0) {
    const best = left.reduce((best, index, at) => (likeness(index) > likeness(left[best]) ? at : best), 0);
    const [next] = left.splice(best, 1);
    order.push(next);
    const fading = FADING ** (bodies[next].length / 1024);
    for (const index of left) shared[index] *= fading;
    for (const fragment of sets[next]) {
      const others = owners.get(fragment);
      if (others.length <= COMMON) for (const index of others) shared[index] += 1 / Math.sqrt(others.length);
    }
  }
  return order;
}

export function reorder(module) {
  // This puts first what is called most.
  module.runPasses(["reorder-functions"]);
  const functions = functionsOf(module);
  const defined = functions.filter((it) => !it.module);
  const staying = Math.max(0, SHORT_INDICES - (functions.length - defined.length));
  for (const index of orderBySimilarity(bodiesOf(module).slice(staying))) {
    const { name, params, results, vars, body } = defined[staying + index];
    module.removeFunction(name);
    module.addFunction(name, params, results, vars, body);
  }
}
