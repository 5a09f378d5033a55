// The package's declarations, as a TypeScript program sees them. It is compiled but not run.

import { type Decision, Model } from "dpl-lite";

const model = await Model.load(fetch("model.dpl"));
const decision: Decision = model.decide(new Float32Array(model.features), 3);
export const label: bigint = decision.candidates[0].label;
// @ts-expect-error: a model without calibration has no familiarity.
export const familiarity: number = decision.familiarity;
// @ts-expect-error: features are numbers.
model.predict(["1"]);

const trained = await Model.train([[1, 2], new Float32Array(2)], ["cat", "dog"]);
export const file: Blob = new Blob([trained.save()]);
export const names: readonly string[] = (await Model.train([[1, 2]])).featureNames;
// @ts-expect-error: labels are all names or all integers.
await Model.train([[1], [2]], ["cat", 2]);
