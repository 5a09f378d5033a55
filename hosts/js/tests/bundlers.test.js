// The package in $PACKAGE, in a real browser, under bundlers that have no configuration. The model
// is digits.dpl in the folder $SITE.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFile, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import test, { after } from "node:test";
import * as esbuild from "esbuild";
import { launch } from "./browser.js";

// A line of the data set is the pixels, and then the digit that they show.
const line = (await readFile(new URL("../../../data/digits.csv", import.meta.url), "utf8")).split("\n")[7];
const [pixels, digit] = [line.split(",").slice(0, -1), line.split(",").at(-1)];

const root = await realpath(await mkdtemp(join(tmpdir(), "dpl-lite-")));
const files = {
  "package.json": '{ "private": true, "type": "module" }',
  "index.html": '<!doctype html><script type="module" src="/main.js"></script>',
  "bundled.html": '<!doctype html><script type="module" src="/out/main.js"></script>',
  "classic.html": '<!doctype html><script defer src="/out/main.js"></script>',
  "main.js": `import { Model } from "dpl-lite";
    Model.load(fetch("/digits.dpl"))
      .then((model) => model.predict([${pixels}]))
      .catch(String)
      .then((answer) => (document.body.textContent = answer));`,
};
for (const [name, text] of Object.entries(files)) await writeFile(join(root, name), text);
await copyFile(join(process.env.SITE, "digits.dpl"), join(root, "digits.dpl"));
execFileSync("npm", ["install", "--offline", "--no-audit", resolve(process.env.PACKAGE)], { cwd: root });

const browser = await launch();
after(() => browser.close().finally(() => rm(root, { recursive: true })));

async function answerAt(port, name) {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${port}/${name}`);
  return page.locator("body", { hasText: /./ }).textContent().finally(() => page.close());
}

for (const name of ["vite6", "vite7"]) {
  test(`the dev server of ${name}`, async (t) => {
    const vite = await import(name);
    const server = await vite.createServer({ root, logLevel: "error", server: { host: "127.0.0.1" } });
    t.after(() => server.close());
    await server.listen();
    assert.equal(await answerAt(server.httpServer.address().port, "index.html"), digit);
  });
}

// esbuild makes a classic script unless it is asked for a module.
for (const [format, page] of [["iife", "classic.html"], ["esm", "bundled.html"]]) {
  test(`esbuild, in the format ${format}`, async (t) => {
    const build = { absWorkingDir: root, entryPoints: ["main.js"], outdir: "out", bundle: true, format };
    const context = await esbuild.context(build);
    t.after(() => context.dispose());
    const { port } = await context.serve({ servedir: root, host: "127.0.0.1" });
    assert.equal(await answerAt(port, page), digit);
  });
}
