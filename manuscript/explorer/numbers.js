// Numbers as the paper prints them, and back.

import { toNumber } from "explorer/data.js";

const digits = { minimumSignificantDigits: 3, maximumSignificantDigits: 3 };
const plain = new Intl.NumberFormat("en-GB", digits);
const UNITS = { s: 1e9, ms: 1e6, µs: 1e3, ns: 1 };
const BYTES = { B: 1, kB: 1e3, MB: 1e6, GB: 1e9, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };

export function number(text, scale = 1) {
  const value = toNumber(text) / scale;
  if (Number.isNaN(value)) return "–";
  if (value === 0) return "0";
  return Math.abs(value) < 1e-4 ? value.toExponential(2) : plain.format(value);
}

export function interval(value, low, high, scale = 1) {
  const ends = low === high ? "" : ` [${number(low, scale)}, ${number(high, scale)}]`;
  return number(value, scale) + ends;
}

export function duration(value, low, high) {
  const [unit, scale] = Object.entries(UNITS).find(([, ns]) => value >= ns) ?? ["ns", 1];
  return `${interval(value, low, high, scale)} ${unit}`;
}

// The first number in a printed cell, such as "2.50×10⁻⁵", "<0.01" or "16 KiB"; else NaN.
export function leadingNumber(text) {
  const pattern = /^[<≤≥±]?\s?(−?[\d,.]+|∞)(?:×10([⁻⁰¹²³⁴-⁹]+))?(?:\s(\w+))?/;
  const [, figure, power = "0", unit] = pattern.exec(text) ?? [];
  if (!figure) return Number.NaN;
  const ascii = (part) => part.normalize("NFKC").replace("−", "-").replaceAll(",", "");
  const value = figure === "∞" ? Infinity : Number(ascii(figure));
  return value * 10 ** Number(ascii(power)) * (BYTES[unit] ?? 1);
}
