// Classifies what a visitor draws: as a digit, or as one of the symbols that the visitor has taught it.

import { Model } from "./dpl-lite.js";
import { contextOf, featuresOf, paint, picture } from "./strokes.js";

/** A drawing is unknown if its familiarity is no more than this, as about 5% of known ones are. */
const ALPHA = 0.05;
/** With n drawings the least familiarity is 1 / (n + 1), so it takes this many to reach ALPHA. */
const ENOUGH = 1 / ALPHA - 1;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const input = (id) => /** @type {HTMLInputElement} */ (element(id));

/** @type {import("./strokes.js").Stroke[]} */
const strokes = [];
/** @type {{ name: string, features: Float64Array }[]} */
let examples = [];
/** @type {{ digits?: Model, symbols?: Model }} */
const models = {};

/** Shows the best three classes of the drawing, or "unknown". */
function classify() {
  const model = input("symbols").checked ? models.symbols : models.digits;
  const features = strokes.length > 0 ? featuresOf(strokes) : undefined;
  picture(element("seen"), features ?? []);
  input("teach").disabled = !features;
  element("answer").textContent = "";
  element("candidates").replaceChildren();
  if (!model || !features) return;

  const { candidates, familiarity = 1 } = model.decide(features, Math.min(3, model.labels.length));
  const known = familiarity > ALPHA;
  element("answer").textContent = known ? candidates[0].name || `${candidates[0].label}` : "unknown";
  for (const { label, name, probability } of known ? candidates : []) {
    if (probability === undefined) continue;
    const meter = Object.assign(document.createElement("meter"), { value: probability });
    const row = element("candidates").appendChild(document.createElement("li"));
    row.append(`${name || label} `, meter, ` ${(100 * probability).toFixed(1)}%`);
  }
}

function clear() {
  strokes.length = 0;
  paint(contextOf(element("pad")), strokes, 18);
  classify();
}

/** Trains on these examples, and keeps them unless that fails. @param {typeof examples} all */
async function learn(all) {
  const labels = all.map(({ name }) => name);
  const [names, start] = [[...new Set(labels)], performance.now()];
  try {
    models.symbols = names.length < 2 ? undefined : await Model.train(all.map(({ features }) => features), labels);
  } catch (error) {
    element("lesson").textContent = `That could not be learnt: ${/** @type {Error} */ (error).message}`;
    return;
  }
  examples = all;
  element("lesson").textContent = !models.symbols
    ? "Teach it two symbols or more, with about five drawings of each."
    : `Learnt ${names.length} symbols from ${all.length} drawings in ${Math.ceil(performance.now() - start)} ms.` +
      (all.length < ENOUGH ? ` From ${ENOUGH} drawings on, it can also say “unknown”.` : "");
  element("taught").replaceChildren(...names.map(rowOf));
  input("symbols").disabled = input("save").disabled = !models.symbols;
  input(models.symbols ? "symbols" : "digits").checked = true;
  classify();
}

/** A symbol's name, its drawings, and a button to forget it. @param {string} name */
function rowOf(name) {
  const row = document.createElement("li");
  const own = examples.filter((example) => example.name === name);
  const forget = Object.assign(document.createElement("button"), { textContent: "Forget", ariaLabel: `Forget ${name}` });
  forget.addEventListener("click", () => learn(examples.filter((example) => example.name !== name)));
  row.append(name, ...own.map(({ features }) => picture(document.createElement("canvas"), features)), forget);
  return row;
}

function save() {
  if (!models.symbols) return;
  const href = URL.createObjectURL(new Blob([models.symbols.save()]));
  Object.assign(document.createElement("a"), { href, download: "symbols.dpl" }).click();
  URL.revokeObjectURL(href);
}

const pad = element("pad");
pad.addEventListener("pointerdown", (event) => {
  pad.setPointerCapture(event.pointerId);
  strokes.push([{ x: event.offsetX, y: event.offsetY }]);
  paint(contextOf(pad), strokes, 18);
});
pad.addEventListener("pointermove", (event) => {
  if (!pad.hasPointerCapture(event.pointerId)) return;
  strokes.at(-1)?.push({ x: event.offsetX, y: event.offsetY });
  paint(contextOf(pad), strokes, 18);
});
pad.addEventListener("pointerup", classify);
element("clear").addEventListener("click", clear);
element("models").addEventListener("change", classify);
element("save").addEventListener("click", save);
element("teacher").addEventListener("submit", (event) => {
  event.preventDefault();
  const example = { name: input("name").value.trim(), features: featuresOf(strokes) };
  clear();
  learn([...examples, example]);
});

learn([]);
Model.load(fetch("digits.dpl")).then(
  (model) => {
    models.digits = model;
    element("status").textContent = "It is learnt and classified in your browser. Nothing is sent anywhere.";
    classify();
  },
  (error) => (element("status").textContent = `The model of the digits could not be loaded: ${error.message}`),
);
