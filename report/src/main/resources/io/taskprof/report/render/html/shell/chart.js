const activeCharts = [];

/** Returns the value of the CSS colour variable `name` in the current theme, for a canvas. */
function resolveColour(name) {
  const element = h('span', {style: {color: `var(--${name})`}});
  document.body.append(element);
  const colour = window.getComputedStyle(element).color;
  element.remove();
  return colour;
}

/** Calls `draw(width)` once `element` is laid out, and whenever its width changes. */
function observeWidth(element, draw) {
  let lastWidth = 0;
  const observer = new ResizeObserver(() => {
    if (element.clientWidth > 0 && element.clientWidth !== lastWidth) {
      lastWidth = element.clientWidth;
      draw(lastWidth);
    }
  });
  observer.observe(element);
  activeCharts.push({destroy: () => observer.disconnect()});
  return element;
}

function destroyCharts() {
  activeCharts.splice(0).forEach((chart) => chart.destroy());
}

/** The tick increments for the formats whose units are not powers of ten. */
const AXIS_STEPS = new Map([
  [formatBytes, Array.from({length: 56}, (unused, i) => 2 ** i)],
  [
    formatDuration,
    [
      ...[1e-3, 1e-2, 0.1, 1, 10, 100, 1e3, 1e4, 1e5].flatMap((step) => [step, 2 * step, 5 * step]),
      ...[1e6, 6e7].flatMap((unit) => [1, 2, 5, 10, 30].map((number) => number * unit)),
      ...[1, 2, 6, 12, 24, 48, 120, 240, 1200, 12e3, 12e4].map((hours) => hours * 3.6e9),
    ],
  ],
]);

/**
 * Creates a line chart. `x` has `values`, `format`, and optionally `range`, `ticks` and
 * `onZoom(from, to)`. Each of `series` has `values` and `colour`, and may be `dashed`. Those marked
 * `stacked` are stacked areas. `format` formats the values of `series`.
 */
function createChart({x, series, format, height = 170, axisWidth = 72}) {
  let stackedValues = x.values.map(() => 0);
  const lines = series.map((line) => {
    const plotted = line.stacked
      ? (stackedValues = stackedValues.map((y, i) => y + line.values[i]))
      : line.values;
    return {...line, drawn: plotted};
  });
  // Drawing order: the stacked areas from the tallest down, and then the lines.
  lines.splice(
    0,
    lines.length,
    ...lines.filter((line) => line.stacked).reverse(),
    ...lines.filter((line) => !line.stacked),
  );

  const createAxis = (formatTick) => ({
    stroke: resolveColour('muted'),
    font: '11px system-ui, sans-serif',
    grid: {stroke: resolveColour('line'), width: 1},
    ticks: {show: false},
    values: (unused, ticks) => ticks.map(formatTick),
    ...(AXIS_STEPS.has(formatTick) && {incrs: AXIS_STEPS.get(formatTick)}),
  });
  const options = {
    width: 600,
    height,
    padding: [8, 24, 0, 0],
    cursor: {y: false, points: {show: false}, drag: {x: Boolean(x.onZoom), setScale: false}},
    scales: {
      x: {time: false, range: (unused, from, to) => x.range ?? [from, to]},
      y: {range: (unused, min, max) => [0, (max || 1) * 1.05]},
    },
    axes: [
      {...createAxis(x.format), size: 26, space: 80, ...(x.ticks && {splits: () => x.ticks})},
      {...createAxis(format), size: axisWidth, space: 24},
    ],
    series: [
      {value: (unused, value) => (value === null ? '' : x.format(value))},
      ...lines.map((line) => ({
        label: line.label,
        stroke: resolveColour(line.colour),
        fill: line.stacked ? resolveColour(line.colour) : null,
        width: line.stacked ? 0.5 : 2,
        dash: line.dashed ? [6, 4] : [],
        points: {show: false},
        value: (unused, plotted, index, pointIndex) =>
          pointIndex === null ? '' : format(line.values[pointIndex]),
      })),
    ],
    hooks: {
      setSelect: [
        ({select, posToVal}) =>
          select.width > 4 &&
          x.onZoom(posToVal(select.left, 'x'), posToVal(select.left + select.width, 'x')),
      ],
    },
  };
  const element = h('div.chart');
  const plot = new uPlot(options, [x.values, ...lines.map((line) => line.drawn)], element);
  activeCharts.push(plot);
  return observeWidth(element, (width) => plot.setSize({width, height}));
}
