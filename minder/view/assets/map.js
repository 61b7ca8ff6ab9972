// Where things are, in a world that has space. Velocities are in distance a second.

const MAP_WIDTH = 440, MAP_MARGIN = 20, MOST_NAMED = 30;

function drawMap({ life, data, time }, mind) {
  byId("space").hidden = !life.extent.length;
  if (!life.extent.length) return;
  const placed = mind.things.map(([name, sort, since, x, y, vx, vy]) => {
    const seconds = (time - since) / SECOND;
    return { name, sort, x: x + vx * seconds, y: y + vy * seconds, vx, vy };
  });
  let [west, south, east, north] = life.extent;
  for (const { x, y } of placed) {
    [west, south, east, north] = [Math.min(west, x), Math.min(south, y), Math.max(east, x), Math.max(north, y)];
  }
  const span = Math.max(east - west, north - south) || 1;
  const scale = (MAP_WIDTH - 2 * MAP_MARGIN) / span;
  const height = Math.max(80, (north - south) * scale + 2 * MAP_MARGIN);
  const sorts = [...new Set(mind.things.map(([, sort]) => sort))].sort();
  const things = placed.map(({ name, sort, x, y, vx, vy }) => {
    const across = MAP_WIDTH / 2 + (x - (west + east) / 2) * scale, down = height / 2 - (y - (south + north) / 2) * scale;
    const colour = data.colours.sorts[sorts.indexOf(sort) % data.colours.sorts.length];
    const heading = 13 / (Math.hypot(vx, vy) || Infinity), leftwards = across > MAP_WIDTH / 2;
    const label = { x: leftwards ? -8 : 8, y: -7, "text-anchor": leftwards ? "end" : "start" };
    return svg("g", { transform: `translate(${across} ${down})` },
      svg("title", {}, `${name}${sort ? ` (${sort})` : ""} at ${x.toFixed(2)}, ${y.toFixed(2)}`),
      svg("line", { x2: vx * heading, y2: -vy * heading, stroke: colour, "stroke-width": 2 }),
      svg("circle", { r: 5.5, fill: colour, stroke: "white" }),
      ...(mind.things.length <= MOST_NAMED ? [svg("text", label, name)] : []));
  });
  byId("map").setAttribute("viewBox", `0 0 ${MAP_WIDTH} ${height}`);
  byId("map").replaceChildren(svg("rect", { x: 1, y: 1, width: MAP_WIDTH - 2, height: height - 2, rx: 6 }), ...things);
}
