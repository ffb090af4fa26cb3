// Puts a learner's work into a newer version of their notebook.
//
// A published notebook lists a checksum of each cell in its metadata, as `course_release`. A saved
// copy still has that list, which tells the learner's changes from the author's.
import { quote, source } from "./cells.js";

export function isBehind(mine, published) {
  return mine.metadata.course_release.version !== published.metadata.course_release.version;
}

export function mergeVersions(mine, published) {
  const checksums = mine.metadata.course_release.cells;
  const publishedIds = new Set(published.cells.map((cell) => cell.id));
  // Each published cell has a place, which the learner's own cells may follow.
  const places = published.cells.map((cell) => ({ cell, shown: [cell], added: [] }));
  const free = new Map(places.map((place) => [name(place.cell), place]));
  const top = { shown: [], added: [] };
  let previous = top;

  for (const cell of mine.cells) {
    const place = free.get(name(cell));
    if (place) {
      free.delete(name(cell)); // a pasted cell can repeat an exercise's name
      place.shown = mergeCell(cell, withPoints(place.cell, cell), checksums[cell.id]);
      previous = place;
    } else if (holdsWork(cell, checksums[cell.id])) {
      const id = publishedIds.has(cell.id) ? undefined : cell.id;
      previous.added.push({ ...cell, id });
    }
  }
  const cells = [top, ...places].flatMap((place) => [...place.shown, ...place.added]);
  return { ...published, cells };
}

// What stands in the place of a cell that both versions have. `original` is its old checksum.
function mergeCell(mine, published, original) {
  const kept = { ...mine, id: published.id, metadata: published.metadata };
  if (source(mine) === source(published)) {
    const isCheck = published.metadata.nbgrader?.grade; // its output is the learner's verdict
    return isCheck ? [kept] : [published];
  }
  if (checksum(mine) === original) return [published];
  if (checksum(published) === original) return [kept];
  // Both have changed it. Only one may run, or the later would undo the earlier.
  if (published.metadata.nbgrader?.solution) {
    const words = "Your answer is kept below. The new version starts you off with this:";
    return [quote(words, published), kept];
  }
  return [published, quote("The cell above has been updated. You had changed it to this:", mine)];
}

// Those that the learner placed in the cell's playground.
function withPoints(published, mine) {
  const { course_points } = mine.metadata;
  if (!course_points) return published;
  return { ...published, metadata: { ...published.metadata, course_points } };
}

function holdsWork(cell, original) {
  return Boolean(cell.metadata.course_points) || checksum(cell) !== original;
}

const name = (cell) => cell.metadata.nbgrader?.grade_id ?? cell.id;

// CRC-32, as Python's zlib gives it. The browser's own hashes are missing on plain http.
function checksum(cell) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(source(cell))) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) {
      const isOdd = crc & 1;
      crc >>>= 1;
      if (isOdd) crc ^= 0xedb88320;
    }
  }
  return ~crc >>> 0;
}
