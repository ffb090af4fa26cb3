// Read what someone types for a number or a list: 0.5, 0,5, 1/3, 9:1, −2, 1e-3, 40%, log(6), [1, 2].
"use strict";

const courseNumbers = (() => {
  /** Its message tells the reader what to change. */
  class Unreadable extends Error {}

  const LONGEST = 1000;
  const { log, log2, log10, exp, sqrt, abs } = Math;
  const FUNCTIONS = new Map(Object.entries({ log, ln: log, log2, log10, exp, sqrt, abs }));
  FUNCTIONS.set("array", (x) => x);
  const CONSTANTS = new Map(Object.entries({ e: Math.E, pi: Math.PI }));
  const OPERATORS = {
    "+": (a, b) => a + b,
    "-": (a, b) => a - b,
    "*": (a, b) => a * b,
    "/": (a, b) => a / b,
    "^": (a, b) => a ** b,
  };
  const CLOSING = new Map(Object.entries({ "(": ")", "[": "]", "{": "}" }));
  const TOKEN = /(\s*)(?:((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)|(log(?:10|2)(?=\()|[a-z]+|\S))/gu;

  function inPlainSigns(text) {
    return text
      .replace(/[⁻⁰¹²³⁴-⁹]+/g, (power) => `^(${power})`)
      .replace(/(\d*)([¼-¾⅐-⅞])/g, (_, whole, part) => `(${whole || 0}+${part})`)
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[−‐-—]/g, "-")
      .replace(/[×·⋅]/g, "*")
      .replace(/[÷⁄∕]/g, "/")
      .replace(/∶|\bto\b/g, ":")
      .replaceAll("**", "^")
      .replaceAll("√", " sqrt ")
      .replaceAll("π", "pi")
      .replace(/^\s*([a-z_]\w*\s*)?[=≈]/, "")
      .replace(/\b(np|numpy|math)\./g, "")
      .trim();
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

  const each = (value, f) => (Array.isArray(value) ? value.map((x) => each(x, f)) : f(value));

  function combine(sign, a, b) {
    if (Array.isArray(a) && Array.isArray(b)) {
      throw new Unreadable(`There is a list on both sides of “${sign}”. Work out each entry.`);
    }
    return each(a, (x) => each(b, (y) => OPERATORS[sign](x, y)));
  }

  /** Recursive descent, with Python's precedence. In a list, a space can stand for a comma. */
  function parse(text, isList) {
    const tokens = [...text.matchAll(TOKEN)].map(([, space, number, word]) => ({
      spaced: space !== "",
      isNumber: number !== undefined,
      text: number ?? word,
    }));
    const spacesSeparate = isList && !/[,;]/.test(text.replace(/\]\s*,/g, ""));
    let at = 0;
    const sees = (...texts) => texts.includes(tokens[at]?.text);
    const takes = (...texts) => sees(...texts) && tokens[at++].text;

    function stuck() {
      if (at >= tokens.length) return new Unreadable("It ends too soon: is a part missing?");
      const advice = "Use numbers, + - * / ^, brackets, log, exp and sqrt.";
      return new Unreadable(`“${tokens[at].text}” was not expected there. ${advice}`);
    }

    /** One item with no comma comes back bare, unless it is in square brackets. */
    function items(closing) {
      const found = [];
      const ended = () => (closing ? sees(closing) : at === tokens.length);
      while (!ended()) {
        found.push(ratio());
        if (!takes(",", ";") && !ended() && !(isList && tokens[at]?.spaced)) throw stuck();
      }
      at++;
      return found.length === 1 && closing !== "]" ? found[0] : found;
    }

    function ratio() {
      const first = sum();
      if (!takes(":")) return first;
      const value = combine("/", first, sum());
      if (!sees(":")) return value;
      throw new Unreadable("A ratio has two parts, as in 3:2. Put commas between a list's entries.");
    }

    function sum() {
      // "1 -2" is two numbers, and "1 - 2" is one.
      const startsItem = () => spacesSeparate && tokens[at].spaced && !tokens[at + 1]?.spaced;
      let value = product();
      while (sees("+", "-") && !startsItem()) value = combine(tokens[at++].text, value, product());
      return value;
    }

    function product() {
      let value = signed();
      while (sees("*", "/")) value = combine(tokens[at++].text, value, signed());
      return value;
    }

    function signed() {
      const sign = takes("+", "-");
      if (sign) return combine(sign, 0, signed());
      const base = atom();
      if (takes("%")) return combine("/", base, 100);
      return takes("^") ? combine("^", base, signed()) : base;
    }

    function atom() {
      const { text: word, isNumber } = tokens[at] ?? {};
      if (!isNumber && ![CONSTANTS, FUNCTIONS, CLOSING].some((known) => known.has(word))) {
        throw stuck();
      }
      at++;
      if (FUNCTIONS.has(word)) return each(atom(), FUNCTIONS.get(word));
      if (CLOSING.has(word)) return items(CLOSING.get(word));
      return isNumber ? Number(word) : CONSTANTS.get(word);
    }

    const value = items();
    shapeOf(value);
    return value;
  }

  /** A comma between digits may be a decimal comma. It is if only that gives the wanted shape. */
  function read(typed, shape) {
    if (typed.length > LONGEST) throw new Unreadable(`It is over ${LONGEST} characters long.`);
    const text = inPlainSigns(typed);
    const isList = shape.length > 0;
    if (!/\d,\d/.test(text) || text.includes(".")) {
      if (!isList && /\d,\d{3}\./.test(text)) throw unclearComma();
      return parse(text, isList || /,/.test(text));
    }
    const chained = /\d,\d+,\d/.test(text);
    const withPoints = text.replace(/(\d),(\d)/g, "$1.$2");
    if (!isList && !chained) {
      const [thousands] = text.match(/(?<![\d,])[1-9]\d{0,2},\d{3}(?!\d)/) ?? [];
      if (!thousands) return parse(withPoints, false);
      const [decimal, whole] = [".", ""].map((mark) => thousands.replace(",", mark));
      throw new Unreadable(`${thousands} could be ${decimal} or ${whole}. Write the one you mean.`);
    }
    const fits = (value) => `${shapeOf(value)}` === `${shape}`;
    const separated = parse(text, true);
    const leadingZero = /,0\d/.test(text);
    if (fits(separated) && !leadingZero && !text.includes(";")) return separated;
    const decimals = chained ? null : parse(withPoints, true);
    if (decimals !== null && (fits(decimals) || text.includes(";"))) return decimals;
    if (leadingZero || Array.isArray(decimals)) throw unclearComma();
    return separated;
  }

  function unclearComma() {
    return new Unreadable(
      "A comma between digits could be part of a number, or end one. " +
        "Write decimals with a point, as in 0.5, and thousands with no comma.",
    );
  }

  return { read, shapeOf, Unreadable };
})();
