// Read what someone types for a number or a list: 0.5, 0,5, 1/3, 9:1, 40%, log(6), [1, 2].
"use strict";

const courseNumbers = (() => {
  /** Its message tells the reader what to change. */
  class Unreadable extends Error {}

  const { log, log2, log10, exp, sqrt, abs, E, PI } = Math;
  const NAMES = { log, ln: log, log2, log10, exp, sqrt, abs, e: E, pi: PI };
  const SIGNS = ["+", "-", "*", "/", "**", "(", ")"];
  const TOKEN = /(\d+\.?\d*|\.\d+)(e[-+]?\d+)?%?|\w+|\*\*|\S/gu;
  const HOW = "Write numbers, + - * / ^ and brackets, as in 1 / (1 + exp(-2)), log(6) or sqrt(2).";
  const COMMAS = "Write decimals with a point, as in 0.5, and thousands with no comma.";

  /** In JavaScript. Only numbers, SIGNS and NAMES pass, so what is run can only be arithmetic. */
  function asCode(token) {
    if (SIGNS.includes(token) || Object.hasOwn(NAMES, token)) return token;
    if (!/^\.?\d/.test(token)) throw new Unreadable(`“${token}” was not expected. ${HOW}`);
    if (token.endsWith("%")) return Number(token.slice(0, -1)) / 100;
    return Number(token);
  }

  function calculate(text) {
    const code = (text.match(TOKEN) ?? []).map(asCode).join(" ");
    let value;
    try {
      value = Function(...Object.keys(NAMES), `return ${code}`)(...Object.values(NAMES));
    } catch {
      value = NaN;
    }
    if (typeof value === "number" && !Number.isNaN(value)) return value;
    throw new Unreadable(`“${text.trim()}” cannot be read as a number. ${HOW}`);
  }

  function readNumber(text) {
    if (/^\s*[-+]?[1-9]\d{0,2},\d{3}\s*$/.test(text)) {
      throw new Unreadable(`${text.trim()} could be a decimal or a whole number. ${COMMAS}`);
    }
    if (/^\s*[-+]?\d+,\d+\s*$/.test(text)) return Number(text.replace(",", "."));
    if (text.includes(",")) throw new Unreadable(`A comma was not expected. ${COMMAS}`);
    const ratio = text.split(/:|to/);
    if (ratio.length === 2) return calculate(ratio[0]) / calculate(ratio[1]);
    return calculate(text);
  }

  /** With each entry in quotes, a list is JSON. */
  function readList(text) {
    if (text.includes(";")) return text.split(";").map(readNumber);
    const bracketed = text.startsWith("[") ? text : `[${text.replace(/^\(([^()]*)\)$/, "$1")}]`;
    const json = bracketed.replace(/[^[\],\s][^[\],]*/g, (entry) => JSON.stringify(entry));
    try {
      return JSON.parse(json, (_, part) => (Array.isArray(part) ? part : readNumber(part)));
    } catch (error) {
      if (error instanceof Unreadable) throw error;
      throw new Unreadable("It cannot be read as a list. Write it like this: 1/2, 0.3, -4");
    }
  }

  /** The shape as NumPy gives it. */
  function shapeOf(value) {
    if (!Array.isArray(value)) return [];
    const [first = [], ...others] = value.map(shapeOf);
    if (others.some((shape) => `${shape}` !== `${first}`)) {
      throw new Unreadable("Its rows differ in length.");
    }
    return [value.length, ...first];
  }

  function read(typed, shape) {
    const text = typed
      .replace(/[！-～]/g, (fullWidth) => fullWidth.normalize("NFKC"))
      .toLowerCase()
      .replace(/[−–]/g, "-")
      .replaceAll("×", "*")
      .replaceAll("^", "**")
      .replace(/\b(np|math)\./g, "")
      .trim();
    if (shape.length === 0 && !text.startsWith("[")) return readNumber(text);
    const list = readList(text);
    // Decimal commas give too many entries. That is no reason to call the answer wrong.
    if (`${shapeOf(list)}` !== `${shape}` && /\d,\d/.test(text) && !text.includes(";")) {
      throw new Unreadable(`Put a space after each comma between entries. ${COMMAS}`);
    }
    return list;
  }

  return { read, shapeOf, Unreadable };
})();
