// The installed package, on the models that tests/lite/cases.c wrote into the current folder.

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import test from "node:test";
import { DplError, Model } from "dpl-lite";

const bytes = await readFile("0.dpl");
const model = await Model.load(bytes);
const sample = Array.from({ length: 64 }, (_, j) => (j * j) % 17);
const wasm = await readFile(new URL(import.meta.resolve("dpl-lite/dpl_lite.wasm")));

test("a model loads from any kind of bytes", async () => {
  const padded = new Uint8Array([7, ...bytes, 7]);
  const sources = [padded.slice(1, -1).buffer, padded.subarray(1, -1), new Response(bytes), readFile("0.dpl")];
  for (const source of sources) assert.deepEqual((await Model.load(source)).decide(sample, 3), model.decide(sample, 3));
  const given = await Model.load(bytes, { wasm: await WebAssembly.compile(wasm) });
  assert.equal(given.predict(sample), model.predict(sample));
});

test("a sample may be any kind of array, and results are the caller's to keep", () => {
  const expected = model.residuals(sample);
  assert.notDeepEqual(model.residuals(sample.toReversed()), expected);
  for (const Kind of [Uint8ClampedArray, Int16Array, Float32Array]) {
    assert.deepEqual(model.residuals(Kind.from(sample)), expected);
  }
});

test("a label's name is found from a number too", () => {
  assert.deepEqual([model.name(3), model.name(4n)], ["三\t3", ""]);
  assert.throws(() => model.name(77), /no class with label 77/);
});

test("bad files are refused with their cause", async () => {
  await assert.rejects(Model.load(bytes.subarray(0, -1)), { name: "DplError", status: 8, message: /truncated/ });
  await assert.rejects(Model.load(readFile("full.dpl")), { status: 9, message: /max_bytes/ });
  await assert.rejects(Model.load(new Response("", { status: 404 })), /status 404/);
  await assert.rejects(Model.load("0.dpl"), TypeError);
});

test("bad samples are refused, and the model still works", () => {
  const expected = model.predict(sample);
  assert.throws(() => model.predict(sample.slice(1)), /63 features, but the model takes 64/);
  assert.throws(() => model.predict(sample.with(5, null)), /feature 5 is not a number/);
  assert.throws(() => model.decide(sample.with(5, NaN)), DplError);
  for (const k of [0, 1.5, 11]) assert.throws(() => model.decide(sample, k), RangeError);
  assert.equal(model.predict(sample), expected);
});

test("a model has its features' names, or none", async () => {
  assert.deepEqual([model.featureNames.length, model.featureNames[63]], [64, "é 63"]);
  assert.deepEqual((await Model.load(readFile("1.dpl"))).featureNames, []);
});

test("saving gives the file's bytes, which are the caller's to keep", () => {
  model.save().fill(0);
  assert.deepEqual(model.save(), new Uint8Array(bytes));
});

test("training gives the very files that it gives in C", async () => {
  const cases = (await readdir(".")).filter((name) => name.endsWith(".train"));
  assert.ok(cases.length > 0);
  for (const name of cases) {
    const expected = new Uint8Array(await readFile(name.replace("train", "dpl")));
    const p = (await Model.load(expected)).features;
    const values = new Float64Array(new Uint8Array(await readFile(name)).buffer);
    const rows = Array.from({ length: values.length / (p + 1) }, (_, i) => values.subarray(i * (p + 1)));
    const labels = Number.isNaN(values[p]) ? undefined : rows.map((row) => row[p]);
    const trained = await Model.train(rows.map((row) => row.subarray(0, p)), labels);
    assert.deepEqual(trained.save(), expected, name);
  }
});

const POINTS = [[9, 1], [8, 2], [1, 9], [2, 8], [-9, -8], [-8, -9]];

test("names are labels too, and are saved", async () => {
  const [high, low, odd] = ["🙂", "\uff21", "a \"$'\\\n"];
  const trained = await Model.train(POINTS, [high, high, odd, odd, low, low]);
  const loaded = await Model.load(trained.save());
  assert.deepEqual(loaded.labels.map((label) => loaded.name(label)), [odd, low, high]);
  assert.equal(loaded.decide([7, 1]).candidates[0].name, high);
  assert.deepEqual(loaded.decide([7, 1], 3), trained.decide([7, 1], 3));
});

test("training reads its arrays when it is called, and keeps all 64 bits of a label", async () => {
  const [points, labels] = [structuredClone(POINTS), BigInt64Array.of(1n, 1n, 2n, 2n, 2n ** 63n - 1n, 2n ** 63n - 1n)];
  const pending = Model.train(points, labels, { wasm: new WebAssembly.Module(wasm) });
  for (const values of points) values.fill(NaN);
  labels.fill(0n);
  assert.equal((await pending).predict([-7, -7]), 2n ** 63n - 1n);
});

test("bad training is refused with its cause", async () => {
  const labels = [0, 0, 1, 1, 2, 2];
  await assert.rejects(Model.train(POINTS.flat(), labels), /array of samples/);
  for (const wrong of [[], labels.slice(1), "abcdef", null]) await assert.rejects(Model.train(POINTS, wrong), /6 samples/);
  for (const label of [0.5, "1", 2n ** 63n, null]) await assert.rejects(Model.train(POINTS, labels.with(3, label)), /label 3 is/);
  for (const name of ["", "a\0", "\ud800"]) await assert.rejects(Model.train(POINTS, [..."aabbcc"].with(2, name)), /label 2 is/);
  await assert.rejects(Model.train(POINTS.with(4, [1]), labels), /sample 4 has 1 features/);
  await assert.rejects(Model.train(POINTS.with(4, [1, "2"]), labels), /sample 4, feature 1 is not a number/);
  await assert.rejects(Model.train(POINTS.with(4, [1, NaN]), labels), { status: 3, message: /not finite/ });
  await assert.rejects(Model.train(POINTS, Array(6).fill("a")), { status: 3, message: /no labels/ });
  await assert.rejects(Model.train([]), { status: 3, message: /needs samples/ });
  await assert.rejects(Model.train(Array(257).fill([1])), { status: 9, message: /at most 256/ });
});

test("memory is used again, and too large a request is refused", async (t) => {
  const instantiate = t.mock.method(WebAssembly, "instantiate");
  const trained = await Model.train(POINTS, [0, 0, 1, 1, 2, 2]);
  const { memory, allocate } = (await instantiate.mock.calls[0].result).exports;
  const before = memory.buffer.byteLength;
  for (let i = 0; i < 5000; i++) trained.decide(POINTS[0], 3), trained.save();
  assert.equal(memory.buffer.byteLength, before);
  assert.equal(allocate(2 ** 31), 0);
  assert.equal(trained.predict(POINTS[0]), 0n);
});

test("the module is small, imports nothing, and multiplies integers with SIMD", () => {
  assert.ok(wasm.length <= 110_000, `${wasm.length} bytes`);
  assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(wasm)), []);
  assert.ok(wasm.includes(Buffer.from([0xfd, 0xba, 0x01])), "no i32x4.dot_i16x8_s");
});
