// Prints what tests/lite/transcript.c does, for the cases in the current folder.

import { existsSync, readFileSync } from "node:fs";
import { Model } from "dpl-lite";

const lines = [];
for (let i = 0; existsSync(`${i}.dpl`); i++) {
  const model = await Model.load(readFileSync(`${i}.dpl`));
  lines.push(`case ${i}`, ...model.labels.map((label) => `class ${label} ${model.name(label)}`));
  lines.push(...model.featureNames.map((name, j) => `feature ${j} ${name}`));
  const samples = new Float64Array(new Uint8Array(readFileSync(`${i}.x`)).buffer);
  for (let at = 0; at < samples.length; at += model.features) {
    const sample = samples.subarray(at, at + model.features);
    const { candidates: [first, second = first], familiarity } = model.decide(sample, Math.min(2, model.labels.length));
    lines.push(`labels ${model.predict(sample)} ${first.label} ${second.label}`);
    lines.push(`residuals ${model.residuals(sample).join(" ")}`);
    if (first.probability !== undefined) lines.push(`probabilities ${first.probability} ${second.probability}`);
    if (familiarity !== undefined) lines.push(`familiarity ${familiarity}`);
  }
}
console.log(lines.join("\n"));
