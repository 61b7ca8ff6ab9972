// Times are whole milliseconds, spelt as the command line spells them.

const SECOND = 1000, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE, DAY = 24 * HOUR, YEAR = 365 * DAY;
const UNITS = new Map([
  ["y", YEAR], ["w", 7 * DAY], ["d", DAY], ["h", HOUR], ["min", MINUTE], ["s", SECOND], ["ms", 1],
]);
const ROUND_SPANS = [
  1, 10, 100, SECOND, 5 * SECOND, 15 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR,
  6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 7 * DAY, 14 * DAY, 28 * DAY, 91 * DAY, 182 * DAY, YEAR, 2 * YEAR, 5 * YEAR,
  10 * YEAR, 20 * YEAR, 100 * YEAR, 500 * YEAR,
];
/** The width of a letter in a label, in pixels. */
const LETTER = 7;

function spell(time, terms = 6) {
  const parts = [];
  for (const [name, size] of UNITS) {
    if (name !== "w" && time >= size) {
      parts.push(`${Math.floor(time / size)}${name}`);
      time %= size;
    }
  }
  return parts.slice(0, terms).join(" ") || "0d";
}

const floorTo = (time, unit) => time - (time % unit);
const moment = (time) => spell(floorTo(time, time >= DAY ? HOUR : MINUTE));
const clock = (time) => spell(floorTo(time, SECOND));
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** Null if the text is no duration. */
function parseTime(text) {
  let total = 0;
  const rest = text.toLowerCase().replace(/(\d+\.?\d*|\.\d+)\s*([a-z]+)/g, (_, count, unit) => {
    total += count * UNITS.get(unit);
    return "";
  });
  return text.trim() && /^\s*0?\s*$/.test(rest) && !isNaN(total) ? Math.round(total) : null;
}

/** Multiples of a step. One under a year starts afresh each year, as the spelling does. */
function multiples(start, end, step) {
  const period = Math.max(step, YEAR), times = [];
  for (let year = floorTo(start, period); year <= end; year += period) {
    const first = year + floorTo(Math.max(0, start - year), step);
    for (let time = first; time <= Math.min(end, year + period - step * 0.7); time += step) {
      if (time >= start) times.push(time);
    }
  }
  return times;
}

/** The finest round times whose labels fit in that many pixels. */
function ticks(start, end, width) {
  for (const step of ROUND_SPANS) {
    const room = (width * step) / (end - start);
    if (room < 50) continue;
    const times = multiples(start, end, step);
    if (times.every((time) => LETTER * spell(time).length + 16 <= room)) return times;
  }
  return [];
}

/** How many of the sorted values are no greater than `limit`. */
function countUpTo(values, limit, key = (value) => value) {
  let low = 0, high = values.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(values[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
