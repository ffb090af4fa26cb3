// Puts a learner's work into a newer version of their notebook.
//
// A published notebook lists a checksum of each cell in its metadata, as `course_release`. A saved
// copy still has that list, which tells the learner's changes from the author's. Copies from the
// course's first releases have none.

export function isBehind(mine, published) {
  const release = mine.metadata.course_release;
  if (release) return release.version !== published.metadata.course_release.version;
  const sources = new Set(mine.cells.map(source));
  const keys = new Set(mine.cells.map(key));
  return !published.cells.every((c) => (isAnswer(c) ? keys.has(key(c)) : sources.has(source(c))));
}

export function merge(mine, published) {
  const before = mine.metadata.course_release?.cells;
  const places = published.cells.map((cell) => ({ cell, shown: [cell], added: [] }));
  const free = new Map(places.map((place) => [key(place.cell), place]));
  const ids = new Set(published.cells.map((cell) => cell.id));
  const top = { shown: [], added: [] };
  let last = top;

  for (const cell of mine.cells) {
    const place = free.get(key(cell));
    free.delete(key(cell)); // a pasted cell can repeat an exercise's name
    if (place) {
      place.shown = reconcile(cell, withPoints(place.cell, cell), before);
      last = place;
    } else if (isOwn(cell, before)) {
      last.added.push(ids.has(cell.id) ? { ...cell, id: undefined } : cell);
    }
  }
  return { ...published, cells: [top, ...places].flatMap(({ shown, added }) => [...shown, ...added]) };
}

// What stands in the place of a cell that both versions have.
function reconcile(mine, theirs, before) {
  const kept = { ...mine, id: theirs.id, metadata: theirs.metadata };
  if (source(mine) === source(theirs)) return [theirs.metadata.nbgrader?.grade ? kept : theirs];
  if (!before) {
    if (isAnswer(theirs)) return [kept];
    return mine.cell_type === "code" ? [theirs, quote("Your copy had this here:", mine)] : [theirs];
  }
  if (checksum(mine) === before[mine.id]) return [theirs];
  if (checksum(theirs) === before[mine.id]) return [kept];
  // Both have changed it. Only one may run, or the later would undo the earlier.
  return isAnswer(theirs)
    ? [quote("Your answer is kept below. The new version starts you off with this:", theirs), kept]
    : [theirs, quote("The cell above has been updated. You had changed it to this:", mine)];
}

// Those that the learner placed in the cell's playground.
function withPoints(theirs, { metadata: { course_points } }) {
  return course_points ? { ...theirs, metadata: { ...theirs.metadata, course_points } } : theirs;
}

// Of a cell that the new version lacks: did the learner write or change it?
function isOwn(cell, before) {
  if (cell.metadata.course_points) return true;
  if (before) return checksum(cell) !== before[cell.id];
  // JupyterLab gives a new cell a UUID, and no cell of those first releases had one.
  return isAnswer(cell) || /^[\da-f]{8}-[\da-f-]{27}$/.test(cell.id);
}

export function quote(words, cell) {
  const fence = "```" + (source(cell).match(/`{3,}/g) ?? []).join("");
  const language = cell.cell_type === "code" ? "python" : "";
  const text = `**${words}**\n\n${fence}${language}\n${source(cell)}\n${fence}`;
  return { cell_type: "markdown", metadata: {}, source: text };
}

export const source = (cell) => [cell.source].flat().join("");
const key = (cell) => cell.metadata.nbgrader?.grade_id ?? cell.id;
const isAnswer = (cell) => Boolean(cell.metadata.nbgrader?.solution);

// CRC-32, as Python's zlib gives it. The browser's own hashes are missing on plain http.
function checksum(cell) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(source(cell))) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}
