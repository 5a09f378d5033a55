// libdpl_lite for JavaScript: trains or opens a small model, and classifies with it.

/**
 * One of the classes that fit a sample best.
 * @typedef {object} Candidate
 * @property {bigint} label The class's label.
 * @property {string} name Its name, or "" if it has none.
 * @property {number | undefined} probability Its probability, if the model is calibrated.
 */

/**
 * What a model says of one sample.
 * @typedef {object} Decision
 * @property {Candidate[]} candidates The best classes, best first.
 * @property {number | undefined} familiarity A number in (0, 1], if the model is calibrated. Rejecting
 *   samples at or below 0.05 turns away about 5% of those from known classes, and most strangers.
 */

// These have the values that dpl.h gives them.
const DPL_F64 = 1;
const DPL_ERROR_MEMORY = 5;

const DECODER = new TextDecoder("utf-8", { ignoreBOM: true });

/** An error from the library. */
export class DplError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.name = "DplError";
    /** The `DPL_ERROR_` code of dpl.h, such as 8 for a damaged file. */
    this.status = status;
  }
}

/** The C library in one WebAssembly instance. Its pointers are offsets into that instance's memory. */
class Library {
  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.exports = /** @type {Record<string, (...args: (number | bigint)[]) => number>} */ (instance.exports);
    this.memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
  }

  /** Memory can grow in any call, which empties older views of it. So views are made afresh. */
  get buffer() {
    return this.memory.buffer;
  }

  /** @param {number} size */
  allocate(size) {
    const pointer = size < 2 ** 31 ? this.exports.allocate(size) >>> 0 : 0;
    if (!pointer) throw new DplError(DPL_ERROR_MEMORY, "out of memory");
    return pointer;
  }

  /** A copy of an array, in this memory. @param {ArrayBufferView} values */
  copy({ buffer, byteOffset, byteLength }) {
    const pointer = this.allocate(byteLength);
    new Uint8Array(this.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), pointer);
    return pointer;
  }

  /**
   * A dpl_matrix of samples that lie one after another.
   * @param {number} values
   * @param {number} count
   * @param {number} features
   */
  matrix(values, count, features) {
    return this.copy(Uint32Array.of(values, count, features, features, 1, DPL_F64));
  }

  /**
   * Copies a sample to an address.
   * @param {ArrayLike<number>} sample
   * @param {number} address
   * @param {number} features
   * @param {string} which What to call the sample in an error.
   */
  write(sample, address, features, which) {
    if (sample?.length !== features) {
      throw new RangeError(`${which} has ${sample?.length} features, but the model takes ${features}`);
    }
    const values = new Float64Array(this.buffer, address, features);
    for (let j = 0; j < features; j++) {
      // JavaScript would otherwise turn null and "" into 0.
      if (typeof sample[j] !== "number") throw new TypeError(`in ${which}, feature ${j} is not a number`);
      values[j] = sample[j];
    }
  }

  /** Throws the last error, unless the status is DPL_OK. @param {number} status */
  check(status) {
    if (status) throw new DplError(status, this.text(this.exports.dpl_last_error()));
  }

  /** The pointer or size_t at an address. @param {number} address */
  word(address) {
    return new Uint32Array(this.buffer, address, 1)[0];
  }

  /** The C string at an address. @param {number} address */
  text(address) {
    const bytes = new Uint8Array(this.buffer, address);
    return DECODER.decode(bytes.subarray(0, bytes.indexOf(0)));
  }
}

/** @param {Response | ArrayBuffer | ArrayBufferView} source */
async function bytesOf(source) {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (typeof source?.arrayBuffer !== "function") {
    throw new TypeError("expected the bytes of a file, or a response from fetch()");
  }
  if (source.ok === false) throw new Error(`cannot fetch ${source.url}: status ${source.status}`);
  return new Uint8Array(await source.arrayBuffer());
}

/**
 * Labels as 64-bit integers. Names are numbered in the order of their code points, as libdpl does it,
 * and come with the legend that says so.
 * @param {unknown[]} labels
 */
function encode(labels) {
  if (labels.length > 0 && labels.every((label) => typeof label === "string")) {
    const bad = labels.findIndex((name) => /^$|[\0\p{Surrogate}]/u.test(name));
    if (bad >= 0) throw new RangeError(`label ${bad} is empty, or holds a zero or half a character`);
    /** @param {string} name */
    const key = (name) => String.fromCharCode(...new TextEncoder().encode(name));
    const names = [...new Set(labels)].sort((a, b) => (key(a) < key(b) ? -1 : 1));
    const legend = JSON.stringify({ type: "string", labels: [...names.keys()], names });
    return { integers: BigInt64Array.from(labels, (name) => BigInt(names.indexOf(name))), legend };
  }
  const integers = BigInt64Array.from(labels, (label, i) => {
    if (typeof label === "bigint" && label === BigInt.asIntN(64, label)) return label;
    if (typeof label === "number" && Number.isSafeInteger(label)) return BigInt(label);
    throw new TypeError(`label ${i} is ${String(label)}, but labels must be all strings or all 64-bit integers`);
  });
  return { integers, legend: "" };
}

// embed.js puts dpl_lite.wasm here, in Base64. Bundlers move this file or merge it with others, and
// share no way of taking a second file along.
const WASM_BASE64 = "";

/** @type {Promise<WebAssembly.Module> | undefined} */
let embedded;

function embeddedModule() {
  return (embedded ??= WebAssembly.compile(Uint8Array.from(atob(WASM_BASE64), (byte) => byte.charCodeAt(0))));
}

/** A small model. It has its own memory, which the garbage collector frees with it. */
export class Model {
  #library;
  #handle;
  /** The addresses of the buffers that every call uses. */
  #at;
  #names;
  /** The address that `save` writes the file to, once it has been called. */
  #file = 0;
  #hasProbabilities;
  #hasFamiliarity;

  /**
   * Opens a model's file.
   * @param {Response | ArrayBuffer | ArrayBufferView | Promise<Response | ArrayBuffer | ArrayBufferView>} file
   *   Its bytes, or a response from `fetch`.
   * @param {{ wasm?: WebAssembly.Module }} [options] `wasm` is the compiled dpl_lite.wasm, for
   *   platforms that do not let a program compile WebAssembly as it runs.
   * @returns {Promise<Model>}
   */
  static async load(file, { wasm } = {}) {
    const [source, module] = await Promise.all([file, wasm ?? embeddedModule()]);
    const [library, bytes] = [new Library(await WebAssembly.instantiate(module)), await bytesOf(source)];
    const out = library.allocate(8);
    library.check(library.exports.dpl_borrow_buffer(library.copy(bytes), bytes.length, out));
    return new Model(library, out);
  }

  /**
   * Trains a calibrated model on at most 256 samples. It chooses its own scaling and settings.
   * @param {readonly ArrayLike<number>[]} samples
   * @param {ArrayLike<string> | ArrayLike<number> | ArrayLike<bigint>} [labels] The name or the integer label of
   *   each sample's class. Without them it learns one class, whose familiarity says how ordinary a sample is.
   * @param {{ wasm?: WebAssembly.Module }} [options] As for `load`.
   * @returns {Promise<Model>}
   */
  static async train(samples, labels, { wasm } = {}) {
    if (!Array.isArray(samples) || samples.some((sample) => typeof sample?.length !== "number")) {
      throw new TypeError("expected an array of samples, each an array of numbers");
    }
    if (labels !== undefined && (typeof labels !== "object" || labels?.length !== samples.length)) {
      throw new RangeError(`there are ${samples.length} samples, so labels must be an array of that length`);
    }
    // The caller may change its arrays while this waits, so they are read first.
    const rows = samples.map((sample) => Array.from(/** @type {ArrayLike<number>} */ (sample)));
    const { integers, legend } = encode(Array.from(/** @type {ArrayLike<unknown>} */ (labels ?? [])));
    const library = new Library(await WebAssembly.instantiate(wasm ?? (await embeddedModule())));

    const [features, text] = [rows[0]?.length ?? 0, new TextEncoder().encode(legend)];
    const [values, out] = [library.allocate(8 * features * rows.length), library.allocate(8)];
    for (const [i, row] of rows.entries()) library.write(row, values + 8 * features * i, features, `sample ${i}`);
    const [x, y] = [library.matrix(values, rows.length, features), library.copy(integers)];
    library.check(library.exports.train_with_legend(x, y, integers.length, 0, library.copy(text), text.length, out));
    return new Model(library, out);
  }

  /**
   * @private
   * @param {Library} library
   * @param {number} out The address of eight spare bytes, which begin with the model's handle.
   */
  constructor(library, out) {
    const c = (this.#library = library).exports;
    const handle = (this.#handle = library.word(out));
    library.check(c.dpl_model_shape(handle, out, out + 4, 0));
    const [features, classes] = [library.word(out), library.word(out + 4)];

    const sample = library.allocate(8 * features);
    const at = (this.#at = {
      sample,
      matrix: library.matrix(sample, 1, features),
      labels: library.allocate(8 * classes),
      numbers: library.allocate(8 * classes),
      familiarity: out,
    });
    library.check(c.dpl_model_labels(handle, at.labels, classes));

    /** The number of features in a sample. @readonly */
    this.features = features;
    /** The labels of the classes, ascending. @readonly @type {readonly bigint[]} */
    this.labels = Object.freeze([...new BigInt64Array(library.buffer, at.labels, classes)]);
    this.#names = new Map(
      this.labels.map((label) => {
        library.check(c.dpl_model_name(handle, label, out));
        return [label, library.text(library.word(out))];
      }),
    );
    const featureNames = Array.from({ length: features }, (_, j) => {
      library.check(c.dpl_model_feature_name(handle, j, out));
      return library.text(library.word(out));
    });
    /** The name of each feature, or none if they have no names. @readonly @type {readonly string[]} */
    this.featureNames = Object.freeze(featureNames.some(Boolean) ? featureNames : []);

    // The C API tells whether a model has these only by giving or refusing them.
    this.#write(new Float64Array(features));
    this.#hasProbabilities = !c.dpl_decide(handle, at.matrix, 0, 1, at.labels, at.numbers, 1, 0, 0);
    this.#hasFamiliarity = !c.dpl_decide(handle, at.matrix, 0, 1, at.labels, 0, 1, at.familiarity, 1);
  }

  /**
   * The name of the class with this label, or "" if it has none.
   * @param {bigint | number} label
   * @returns {string}
   */
  name(label) {
    const name = this.#names.get(BigInt(label));
    if (name === undefined) throw new RangeError(`there is no class with label ${label}`);
    return name;
  }

  /**
   * The label of the class that fits a sample best.
   * @param {ArrayLike<number>} sample
   * @returns {bigint}
   */
  predict(sample) {
    const [library, at] = [this.#library, this.#at];
    this.#write(sample);
    library.check(library.exports.dpl_predict(this.#handle, at.matrix, 0, at.labels, 1));
    return new BigInt64Array(library.buffer, at.labels, 1)[0];
  }

  /**
   * The squared error with which each class reconstructs a sample, in the order of `labels`.
   * @param {ArrayLike<number>} sample
   * @returns {Float64Array}
   */
  residuals(sample) {
    const [library, at, classes] = [this.#library, this.#at, this.labels.length];
    this.#write(sample);
    library.check(library.exports.dpl_residuals(this.#handle, at.matrix, 0, at.numbers, classes));
    return new Float64Array(library.buffer, at.numbers, classes).slice();
  }

  /**
   * The `k` classes that fit a sample best, with their probabilities and the sample's familiarity.
   * @param {ArrayLike<number>} sample
   * @param {number} [k]
   * @returns {Decision}
   */
  decide(sample, k = 1) {
    const [library, at] = [this.#library, this.#at];
    if (!Number.isInteger(k) || k < 1 || k > this.labels.length) {
      throw new RangeError(`k is ${k}, but must be from 1 to the model's ${this.labels.length} classes`);
    }
    this.#write(sample);
    const probabilities = this.#hasProbabilities ? at.numbers : 0;
    const familiarity = this.#hasFamiliarity ? at.familiarity : 0;
    const { dpl_decide } = library.exports;
    library.check(dpl_decide(this.#handle, at.matrix, 0, k, at.labels, probabilities, k, familiarity, 1));

    /** @type {(address: number, i: number) => number | undefined} */
    const number = (address, i) => (address ? new Float64Array(library.buffer, address)[i] : undefined);
    const candidates = Array.from(new BigInt64Array(library.buffer, at.labels, k), (label, i) => ({
      label,
      name: this.name(label),
      probability: number(probabilities, i),
    }));
    return { candidates, familiarity: number(familiarity, 0) };
  }

  /**
   * The bytes of the model's file, which `load` and every other host of libdpl can open.
   * @returns {ReturnType<Uint8Array["slice"]>}
   */
  save() {
    const [library, out] = [this.#library, this.#at.numbers];
    library.check(library.exports.dpl_save_buffer(this.#handle, 0, 0, out));
    const size = library.word(out);
    this.#file ||= library.allocate(size);
    library.check(library.exports.dpl_save_buffer(this.#handle, this.#file, size, out));
    return new Uint8Array(library.buffer, this.#file, size).slice();
  }

  /** @param {ArrayLike<number>} sample */
  #write(sample) {
    this.#library.write(sample, this.#at.sample, this.features, "the sample");
  }
}
