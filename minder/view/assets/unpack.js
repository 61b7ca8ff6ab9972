// Undoes the packing of detail.py.

const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array, float64: Float64Array };

function unzipped(script) {
  const text = atob(script.textContent), bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  script.remove();
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

async function unpackColumn(script, name, type) {
  const column = new ARRAYS[type](await unzipped(script).arrayBuffer());
  if (name !== "id" && name !== "time") return column;
  const totals = new Float64Array(column);
  for (let row = 1; row < totals.length; row++) totals[row] += totals[row - 1];
  return totals;
}

async function unpack() {
  const data = await unzipped(byId("data")).json();
  const scripts = [...document.querySelectorAll("script.column")];
  for (const held of data.files.flatMap((file) => file.windows)) {
    held.rows = {};
    for (const [name, type] of held.columns) {
      held.rows[name] = await unpackColumn(scripts.shift(), name, type);
    }
  }
  return data;
}
