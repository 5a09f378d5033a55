// Turns the strokes of a drawing into features, and those into a picture.

// The training images are 32 × 32 bitmaps, each filled from top to bottom by its digit, and then
// reduced to 8 × 8 by counting the ink in blocks of 4 × 4.
const BITMAP = 32;
const BLOCK = 4;
const SIDE = BITMAP / BLOCK;
/** The width of their strokes, and the usual width of a digit, in the bitmap's pixels. */
const PEN = 5;
const WIDEST = 22;

/** @typedef {{ x: number, y: number }[]} Stroke */

/** @param {HTMLElement} canvas */
export const contextOf = (canvas) =>
  /** @type {CanvasRenderingContext2D} */ (/** @type {HTMLCanvasElement} */ (canvas).getContext("2d"));

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Stroke[]} strokes
 * @param {number} lineWidth
 */
export function paint(context, strokes, lineWidth) {
  context.reset();
  Object.assign(context, { lineWidth, lineCap: "round", lineJoin: "round" });
  for (const stroke of strokes) {
    context.moveTo(stroke[0].x + 0.01, stroke[0].y); // The offset makes a single point a dot.
    stroke.forEach(({ x, y }) => context.lineTo(x, y));
  }
  context.stroke();
}

/**
 * A drawing's 64 features, prepared as the training images were.
 * @param {Stroke[]} strokes
 */
export function featuresOf(strokes) {
  /** @param {"x" | "y"} axis */
  const extent = (axis) => {
    const values = strokes.flat().map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return { middle: (low + high) / 2, size: Math.max(high - low, 1) };
  };
  const [across, down] = [extent("x"), extent("y")];
  const yScale = (BITMAP - PEN) / Math.max(down.size, across.size / 2);
  const xScale = Math.min(yScale, (WIDEST - PEN) / across.size);
  const fitted = strokes.map((stroke) =>
    stroke.map(({ x, y }) => ({
      x: BITMAP / 2 + (x - across.middle) * xScale,
      y: BITMAP / 2 + (y - down.middle) * yScale,
    })),
  );

  const bitmap = contextOf(Object.assign(document.createElement("canvas"), { width: BITMAP, height: BITMAP }));
  paint(bitmap, fitted, PEN);
  const { data } = bitmap.getImageData(0, 0, BITMAP, BITMAP);
  const features = new Float64Array(SIDE * SIDE);
  for (let i = 0; i < BITMAP * BITMAP; i++) {
    const [row, column] = [Math.floor(i / BITMAP / BLOCK), Math.floor((i % BITMAP) / BLOCK)];
    features[row * SIDE + column] += data[4 * i + 3] / 255;
  }
  return features;
}

/**
 * Shows features as the image that they are.
 * @param {HTMLElement} canvas
 * @param {ArrayLike<number>} features
 */
export function picture(canvas, features) {
  const image = new ImageData(SIDE, SIDE);
  Array.from(features).forEach((ink, i) => (image.data[4 * i + 3] = (255 * ink) / BLOCK ** 2));
  contextOf(Object.assign(canvas, { width: SIDE, height: SIDE })).putImageData(image, 0, 0);
  return canvas;
}
