// Aggregation and number formats. An unmeasured value is null or NaN, and is formatted as a dash.

function sum(items, getValue) {
  return items.reduce((total, item) => total + (getValue(item) ?? 0), 0);
}

function findMax(items, getValue) {
  return items.reduce((max, item) => Math.max(max, getValue(item) || 0), 0);
}

/** Returns a Map from each key to the `items` that have it. */
function groupBy(items, getKey) {
  const groups = new Map();
  for (const item of items) {
    const key = getKey(item);
    if (!groups.has(key)) {
      groups.set(key, []);
    }
    groups.get(key).push(item);
  }
  return groups;
}

const COLLATOR = new Intl.Collator('en', {numeric: true});

/** Orders node-2 before node-10. */
function compareNaturally(a, b) {
  return COLLATOR.compare(a, b);
}

const THREE_DIGIT_FORMAT = new Intl.NumberFormat('en', {maximumSignificantDigits: 3});
const INTEGER_FORMAT = new Intl.NumberFormat('en', {maximumFractionDigits: 0});

function formatCount(value) {
  if (!Number.isFinite(value)) {
    return '–';
  }
  return (Math.abs(value) < 100 ? THREE_DIGIT_FORMAT : INTEGER_FORMAT).format(value);
}

/** Formats `value` in the last of `units` [name, size, minValue] whose minimum it reaches. */
function formatInUnits(value, units) {
  if (!Number.isFinite(value) || value === 0) {
    return formatCount(value);
  }
  const [name, size] = units
    .filter((unit, i) => i === 0 || Math.abs(value) >= (unit[2] ?? unit[1]))
    .pop();
  return `${formatCount(value / size)} ${name}`;
}

/** The page's data has durations in microseconds. */
function formatDuration(micros) {
  return formatInUnits(micros, [
    ['ns', 1e-3],
    ['µs', 1],
    ['ms', 1e3],
    ['s', 1e6],
    ['min', 6e7, 6e8],
    ['h', 3.6e9, 7.2e9],
  ]);
}

function formatBytes(value) {
  return formatInUnits(
    value,
    ['B', 'KB', 'MB', 'GB', 'TB', 'PB'].map((name, i) => [name, 1024 ** i]),
  );
}

function formatPercent(fraction) {
  if (!Number.isFinite(fraction)) {
    return '–';
  }
  return `${(100 * fraction).toFixed(fraction !== 0 && Math.abs(fraction) < 0.0995 ? 1 : 0)}%`;
}

function formatRatio(factor) {
  return Number.isFinite(factor) ? `${factor.toFixed(factor < 10 ? 2 : 0)}×` : '–';
}

/** Returns a variant of `format` that prefixes + or −. */
function withSign(format) {
  return (value) => (value > 0 ? '+' : value < 0 ? '−' : '') + format(Math.abs(value ?? NaN));
}

function formatPlural(number, noun) {
  return `${formatCount(number)} ${noun}${number === 1 ? '' : 's'}`;
}

function formatInstant(epochMillis) {
  return `${new Date(epochMillis).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
}
