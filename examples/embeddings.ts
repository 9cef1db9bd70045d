// Stores an embedding matrix in one byte per value, with a scale for each row, and measures what that costs.
import { load } from "laneops";

const ops = await load();

const [rows, columns] = [4096, 384];
const data = Float32Array.from(
  { length: rows * columns },
  (_, i) => Math.sin(i * i) ** 5 * (1 + Math.floor(i / columns) / rows),
);
const embeddings = { data, shape: [rows, columns] };
console.log(`float32: ${data.byteLength} bytes`);

for (const dtype of ["int8", "float8_e4m3fn"] as const) {
  const params = ops.calibrate(embeddings, { dtype, axis: 0 });
  const packed = ops.quantize(embeddings, params);

  // These two are all that has to be saved.
  const bytes = packed.data;
  const header = JSON.stringify({ shape: packed.shape, params });

  const saved = JSON.parse(header);
  const restored = ops.dequantize({ data: bytes, shape: saved.shape, dtype: saved.params.dtype }, saved.params).data;

  let [signal, noise] = [0, 0];
  data.forEach((value, i) => {
    signal += value ** 2;
    noise += (value - restored[i]) ** 2;
  });
  console.log(
    `${dtype}: ${bytes.byteLength + header.length} bytes, error ${(100 * Math.sqrt(noise / signal)).toFixed(2)}%`,
  );
}
