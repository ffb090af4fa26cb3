// Judge a choice or a number by the steps of judging/answers.py, which supplies `check`.
"use strict";

/** Returns the verdict, the key of its message, and what else the feedback has to show. */
function courseJudge(check, typed) {
  const { read, shapeOf, Unreadable } = courseNumbers;
  const flat = (value) => [value].flat(Infinity);
  const near = (got, wanted, relative, absolute) =>
    Math.abs(got - wanted) <= absolute + relative * Math.abs(wanted);
  const allNear = (got, wanted) =>
    got.every((x, n) => near(x, wanted[n], check.tolerance, check.tolerance));

  function fitsShape(value, wanted) {
    if (!Array.isArray(wanted)) return flat(value).length === 1;
    return `${shapeOf(value)}` === `${shapeOf(wanted)}`;
  }

  const agrees = (value, wanted) => fitsShape(value, wanted) && allNear(flat(value), flat(wanted));

  function isRounded(x, exact) {
    const NOISE = 1e-9;
    const hasDecimals = (count) => Math.abs(x - Math.round(x * 10 ** count) / 10 ** count) < NOISE;
    const gap = Math.abs(x - exact);
    const toOne = hasDecimals(1) && gap < 0.05 + NOISE;
    const toTwo = hasDecimals(2) && gap < 0.005 + NOISE;
    const cutOff = hasDecimals(2) && gap < 0.01 - NOISE && Math.abs(x) < Math.abs(exact);
    return allNear([x], [exact]) || ((toOne || toTwo || cutOff) && !hasDecimals(0));
  }

  function fault(value) {
    const mistake = check.mistakes.findIndex((wrong) => agrees(value, wrong));
    if (mistake >= 0) return `mistake-${mistake}`;
    if (!fitsShape(value, check.right)) return "shape";
    const got = flat(value);
    const exact = flat(check.right);
    if (!got.every(Number.isFinite)) return "not-finite";
    if (got.every((x, n) => isRounded(x, exact[n]))) return "rounded";
    const sorted = (numbers) => [...numbers].sort((a, b) => a - b);
    return allNear(sorted(got), sorted(exact)) ? "order" : "other";
  }

  function describe(shape) {
    if (!shape.length) return check.single;
    const tuple = shape.length === 1 ? `(${shape[0]},)` : `(${shape.join(", ")})`;
    return check.array.replace("{}", tuple);
  }

  if (!typed.trim()) {
    const note = check.kind === "choice" ? "Choose an option first." : "Type an answer first.";
    return { verdict: "blank", note };
  }
  if (check.kind === "choice") {
    return { verdict: typed === check.right ? "right" : "wrong", message: typed };
  }
  try {
    const value = read(typed, shapeOf(check.right));
    if (agrees(value, check.right)) return { verdict: "right", value };
    return { verdict: "wrong", message: fault(value), value, shape: describe(shapeOf(value)) };
  } catch (error) {
    if (error instanceof Unreadable) return { verdict: "unread", note: error.message };
    throw error;
  }
}
