/** By the keys in EncodedHistogram.java. */
const DISTRIBUTION_NAMES = new Map([
  ['gcPause', 'GC pauses'],
  ['fileIo', 'Slow file reads and writes'],
  ['socketIo', 'Slow socket reads and writes'],
]);

function renderDistributionsView() {
  const rows = data.distributions.map((row) => ({
    ...row,
    name: row.stage
      ? `Attempts of ${formatStageLabel(row.stage)}`
      : (DISTRIBUTION_NAMES.get(row.name) ?? row.name),
  }));
  if (rows.length === 0) {
    return createCard('Distributions', null, createEmptyState('No durations were recorded.'));
  }
  const selected = rows.find((row) => row.name === getParam('of')) ?? rows[0];
  const createPercentileColumn = (label, percentile) => ({
    label,
    value: (row) => row.values[data.percentiles.indexOf(percentile)],
    format: formatDuration,
  });
  const x = {
    values: data.percentiles,
    ticks: [0, 10, 25, 50, 75, 90, 100],
    format: (percentile) => `p${percentile}`,
  };
  return [
    createCard(
      selected.name,
      `${formatPlural(selected.count, 'duration')}, shortest to longest. ` +
        'A step indicates two populations, and a spike at the right indicates stragglers.',
      createChart({
        x,
        format: formatDuration,
        height: 230,
        series: [{label: 'duration', values: selected.values, colour: 'user'}],
      }),
    ),
    createCard(
      'Percentiles',
      'From merged histograms, accurate to 1%. Select a row to plot it.',
      createTable(
        'distributions',
        [
          {
            label: 'Durations',
            value: (row) => row.name,
            cell: (row) =>
              row === selected
                ? h('b', row.name)
                : h('a', {href: getLinkWith({of: row.name})}, row.name),
          },
          createNumberColumn('Count', 'count', formatCount),
          createNumberColumn('Mean', 'mean', formatDuration),
          createPercentileColumn('Min', 0),
          createPercentileColumn('p50', 50),
          createPercentileColumn('p90', 90),
          createPercentileColumn('p99', 99),
          createPercentileColumn('p99.9', 99.9),
          createPercentileColumn('Max', 100),
          {
            label: 'Max / p50',
            format: formatRatio,
            value: (row) =>
              createPercentileColumn('', 100).value(row) /
              createPercentileColumn('', 50).value(row),
          },
        ],
        rows,
      ),
    ),
  ];
}
