// node embed.js WASM OUT: writes dpl-lite.js to OUT, with the WebAssembly inside it.

import { readFileSync, writeFileSync } from "node:fs";

const [wasm, out] = process.argv.slice(2);
const source = readFileSync(new URL("dpl-lite.js", import.meta.url), "utf8");
writeFileSync(out, source.replace('WASM_BASE64 = ""', `WASM_BASE64 = "${readFileSync(wasm, "base64")}"`));
