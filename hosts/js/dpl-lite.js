// libdpl_lite for JavaScript: opens a compact or budgeted model, and classifies with it.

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
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, bytes.indexOf(0)));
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

// embed.js puts dpl_lite.wasm here, in Base64. Bundlers move this file or merge it with others, and
// share no way of taking a second file along.
const WASM_BASE64 = "";

/** @type {Promise<WebAssembly.Module> | undefined} */
let embedded;

function embeddedModule() {
  return (embedded ??= WebAssembly.compile(Uint8Array.from(atob(WASM_BASE64), (byte) => byte.charCodeAt(0))));
}

/** A compact or budgeted model. It has its own memory, which the garbage collector frees with it. */
export class Model {
  #library;
  #handle;
  /** The addresses of the buffers that every call uses. */
  #at;
  #names;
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
    return new Model(await WebAssembly.instantiate(module), await bytesOf(source));
  }

  /**
   * @private
   * @param {WebAssembly.Instance} instance
   * @param {Uint8Array} bytes
   */
  constructor(instance, bytes) {
    const library = (this.#library = new Library(instance));
    const c = library.exports;
    const [file, out] = [library.allocate(bytes.length), library.allocate(8)];
    new Uint8Array(library.buffer).set(bytes, file);
    library.check(c.dpl_borrow_buffer(file, bytes.length, out));
    const handle = (this.#handle = library.word(out));
    library.check(c.dpl_model_shape(handle, out, out + 4, 0));
    const [features, classes] = [library.word(out), library.word(out + 4)];

    const at = (this.#at = {
      matrix: library.allocate(24),
      sample: library.allocate(8 * features),
      labels: library.allocate(8 * classes),
      numbers: library.allocate(8 * classes),
      familiarity: out,
    });
    // A dpl_matrix of one sample.
    new Uint32Array(library.buffer, at.matrix).set([at.sample, 1, features, features, 1, DPL_F64]);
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

  /** Copies a sample into the library's memory. @param {ArrayLike<number>} sample */
  #write(sample) {
    if (sample?.length !== this.features) {
      throw new RangeError(`the sample has ${sample?.length} features, but the model takes ${this.features}`);
    }
    const values = new Float64Array(this.#library.buffer, this.#at.sample, this.features);
    for (let j = 0; j < values.length; j++) {
      // JavaScript would otherwise turn null and "" into 0.
      if (typeof sample[j] !== "number") throw new TypeError(`feature ${j} is not a number`);
      values[j] = sample[j];
    }
  }
}
