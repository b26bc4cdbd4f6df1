// Opens what packing.py packed. Each block is inflated once, when it is first needed.

const INDEX = JSON.parse(document.getElementById("index").textContent);
const inflated = new Map();
const unpacked = new WeakMap();

function remembered(store, key, make) {
  if (!store.has(key)) store.set(key, make());
  return store.get(key);
}

function block(number) {
  return remembered(inflated, number, async () => {
    const text = atob(document.getElementById(`block-${number}`).textContent);
    const bytes = new Uint8Array(text.length);
    for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
    const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  });
}

async function wholeNumbers(packed) {
  const bytes = await block(packed.block);
  const count = bytes.length / 4;
  const numbers = new Int32Array(count);
  for (let row = 0; row < count; row++) {
    numbers[row] =
      bytes[row] | (bytes[count + row] << 8) | (bytes[2 * count + row] << 16) | (bytes[3 * count + row] << 24);
  }
  return numbers;
}

const UNPACKERS = {
  json: async (packed) => JSON.parse(new TextDecoder().decode(await block(packed.block))),
  whole: wholeNumbers,
  async real(packed) {
    const upperHalves = await wholeNumbers(packed);
    const halves = new Int32Array(2 * upperHalves.length);
    for (let row = 0; row < upperHalves.length; row++) halves[2 * row + 1] = upperHalves[row];
    return new Float64Array(halves.buffer);
  },
  async text(packed) {
    const [codes, labels] = await Promise.all([wholeNumbers(packed), unpack(packed.labels)]);
    const texts = new Array(codes.length);
    for (let row = 0; row < codes.length; row++) texts[row] = labels[codes[row]];
    return texts;
  },
  async table(packed) {
    const columns = await Promise.all(packed.columns.map(async ([name, each]) => [name, await unpack(each)]));
    return { ...Object.fromEntries(columns), length: packed.length };
  },
};

/** A table becomes an object with its `length` and an array for each column. Null stays null. */
async function unpack(packed) {
  return packed && remembered(unpacked, packed, () => UNPACKERS[packed.kind](packed));
}

async function rowOf(packed, row) {
  const bytes = await block(packed.blocks[Math.floor(row / packed.step)]);
  const start = (row % packed.step) * packed.width;
  return bytes.subarray(start, start + packed.width);
}

const bitAt = (bytes, place) => (bytes[place >> 3] >> (7 - (place & 7))) & 1;
const rowsOf = (table) => d3.range(table.length);
