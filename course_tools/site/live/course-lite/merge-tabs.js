// Puts together what two tabs of the browser did to one notebook, cell by cell.
import { quote, same, source } from "./cells.js";

// Each is a list of cells. `base` is what the other two started from.
export function mergeCells(base, mine, theirs) {
  const [before, here, there] = [base, mine, theirs].map(byKey);
  const isRearrangedHere = !same([...here.keys()], [...before.keys()]);
  const keys = isRearrangedHere ? interleave(here, there) : interleave(there, here);
  return keys.flatMap((key) => mergeCell(before.get(key), here.get(key), there.get(key)));
}

// What stands in the place of one cell. Any of the three may be missing.
function mergeCell(base, mine, theirs) {
  const isWritten = (cell) => !base || source(cell) !== source(base);
  if (!mine || !theirs) {
    const only = mine ?? theirs; // one tab added it, or the other deleted it
    return isWritten(only) ? [only] : [];
  }
  if (same(mine, base)) return [theirs];
  const metadata = mergeMetadata(base, mine, theirs); // a playground keeps its points there
  if (!isWritten(theirs) || source(mine) === source(theirs)) return [{ ...mine, metadata }];
  if (!isWritten(mine)) return [{ ...theirs, metadata }];
  const words = "In another tab of the browser, you had changed this cell to:";
  return [{ ...mine, metadata }, quote(words, theirs)];
}

// Of three cells, or three notebooks.
export function mergeMetadata(base, mine, theirs) {
  const metadata = { ...mine.metadata, ...theirs.metadata };
  for (const key of Object.keys(metadata)) {
    const isChangedHere = !same(mine.metadata[key], base?.metadata[key]);
    const value = isChangedHere ? mine.metadata[key] : theirs.metadata[key];
    if (value === undefined) delete metadata[key];
    else metadata[key] = value;
  }
  return metadata;
}

// The keys of `first` in their order. One that only `second` has follows its neighbour there.
function interleave(first, second) {
  const keys = [...first.keys()];
  let previous;
  for (const key of second.keys()) {
    if (!first.has(key)) keys.splice(keys.indexOf(previous) + 1, 0, key);
    previous = key;
  }
  return keys;
}

// An uploaded notebook may repeat an id, or have none.
function byKey(cells) {
  const keyed = new Map();
  for (const cell of cells) {
    let repeat = 0;
    while (keyed.has(`${cell.id} ${repeat}`)) repeat++;
    keyed.set(`${cell.id} ${repeat}`, cell);
  }
  return keyed;
}
