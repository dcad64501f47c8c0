// Numbers as text, and round ones for an axis.

export function typeset(value, digits = 5) {
  if (!Number.isFinite(value)) return "not finite";
  const rounded = Number(value.toPrecision(digits));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e6);
  return (isPlain ? String(rounded) : rounded.toExponential()).replace("+", "").replace(/-/g, "−");
}

/** At multiples of 1, 2 or 5 times a power of ten, no closer than 1 / `intervals` of the range. */
export function ticks(low, high, intervals) {
  const least = (high - low) / Math.max(intervals, 2);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((digit) => digit * power >= least);
  const first = Math.ceil(low / step - 1e-6);
  const count = Math.floor(high / step + 1e-6) - first + 1;
  return Array.from({ length: count || 0 }, (_, n) => {
    const value = (first + n) * step;
    return { value, label: typeset(value, 12) };
  });
}
