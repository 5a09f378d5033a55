// Draws on the example page with the mouse, in a real browser. $SITE is the folder that holds it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import test, { after } from "node:test";
import { launch } from "./browser.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript" };
const server = createServer(async (request, response) => {
  const name = basename(request.url) || "index.html";
  const body = await readFile(join(process.env.SITE, name)).catch(() => undefined);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" });
  response.end(body);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const address = `http://127.0.0.1:${server.address().port}/`;

const browser = await launch();
after(() => browser.close().finally(() => server.close()));
const page = await browser.newPage();
const errors = [];
page.on("pageerror", (error) => errors.push(error));
await page.goto(address);
await page.getByText("classified in your browser").waitFor();

// Strokes are lists of points, in a square of side 100.
const arc = (x, y, width, height, from, to) =>
  Array.from({ length: 13 }, (_, i) => {
    const angle = ((from + ((to - from) * i) / 12) * Math.PI) / 180;
    return [x + width * Math.cos(angle), y + height * Math.sin(angle)];
  });
const DIGITS = {
  0: [arc(50, 50, 25, 40, 0, 360)],
  2: [[...arc(46, 30, 20, 20, 190, 380), [30, 88], [80, 90]]],
  3: [[...arc(46, 29, 22, 19, 210, 450), ...arc(46, 69, 28, 21, 270, 510)]],
  4: [[[52, 10], [22, 65], [80, 58]], [[68, 35], [54, 90]]],
  6: [[[55, 10], [35, 35], ...arc(52, 70, 25, 20, 180, -170)]],
  7: [[[28, 12], [74, 12], [42, 90]], [[30, 52], [78, 50]]],
};
const CROSS = [[[10, 10], [90, 90]], [[90, 10], [10, 90]]];
const DASH = [[[10, 50], [90, 50]]];

async function draw(strokes, scale = 2.8) {
  await page.getByRole("button", { name: "Clear" }).click();
  assert.equal(await page.textContent("#answer"), "");
  const corner = await page.locator("#pad").boundingBox();
  for (const stroke of strokes) {
    for (const [i, [x, y]] of stroke.entries()) {
      await page.mouse.move(corner.x + scale * x, corner.y + scale * y);
      if (i === 0) await page.mouse.down();
    }
    await page.mouse.up();
  }
  return [await page.textContent("#answer"), await page.locator("#candidates li").allTextContents()];
}

test("a digit gets its three best labels, whatever its size", async () => {
  for (const [i, [digit, strokes]] of Object.entries(DIGITS).entries()) {
    const [answer, rows] = await draw(strokes, i % 2 ? 1.2 : 2.8);
    const percents = rows.map((row) => parseFloat(row.slice(2)));
    assert.deepEqual([answer, rows[0]?.[0], rows.length], [digit, digit, 3]);
    assert.ok(percents[0] > 50 && percents[1] >= percents[2], `${rows}`);
  }
});

test("a cross, a dash and a dot are unknown", async () => {
  for (const strokes of [CROSS, DASH, [[[50, 50]]]]) assert.deepEqual(await draw(strokes), ["unknown", []]);
  assert.deepEqual(errors, []);
});

const SYMBOLS = {
  cross: CROSS,
  "♥ heart": [[[50, 90], ...arc(30, 30, 20, 20, 150, 360), ...arc(70, 30, 20, 20, 180, 390), [50, 90]]],
  "<b>box": [[[15, 15], [85, 15], [85, 85], [15, 85], [15, 15]]],
  arrow: [[[50, 90], [50, 10]], [[20, 40], [50, 10], [80, 40]]],
};

// The same strokes from an unsteady hand.
let state = 1;
const jitter = (value) => value + ((state = (state * 48271) % 2147483647) / 2147483647 - 0.5) * 12;
const shaken = (strokes) => strokes.map((stroke) => stroke.map((point) => point.map(jitter)));

test("a visitor teaches it symbols, saves the model, and makes it forget one", async () => {
  assert.ok(await page.getByLabel("My symbols").isDisabled());
  for (const [name, strokes] of Object.entries(SYMBOLS)) {
    await page.getByLabel("This drawing is a").fill(name);
    for (let i = 0; i < 5; i++) {
      await draw(shaken(strokes));
      await page.getByRole("button", { name: "Teach" }).click();
    }
  }
  await page.getByText("Learnt 4 symbols from 20 drawings").waitFor();
  assert.deepEqual(await draw(DASH), ["unknown", []]);
  for (const [name, strokes] of Object.entries(SYMBOLS)) assert.equal((await draw(strokes, 2))[0], name);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT, fullPage: true });

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the model").click()]);
  const { Model } = await import(`data:text/javascript;base64,${await readFile(join(process.env.SITE, "dpl-lite.js"), "base64")}`);
  const saved = await Model.load(readFile(await download.path()));
  assert.deepEqual(saved.labels.map((label) => saved.name(label)), Object.keys(SYMBOLS).sort());

  await page.getByRole("button", { name: "Forget arrow" }).click();
  await page.getByText("Learnt 3 symbols from 15 drawings").waitFor();
  assert.notEqual(await page.textContent("#answer"), "arrow");
  await page.getByLabel("Digits").check();
  assert.equal((await draw(DIGITS[2]))[0], "2");
  assert.deepEqual(errors, []);
});

test("a missing model is reported", async () => {
  await page.route("**/digits.dpl", (route) => route.fulfill({ status: 404 }));
  await page.reload();
  assert.match(await page.getByText("could not be loaded").textContent(), /status 404/);
});
