function renderTimelineView() {
  const {bucketMillis, rows} = data.series;
  const end = Math.max(1, totals.wall / 1000);
  const [from, to] = [Number(getParam('from')) || 0, Number(getParam('to')) || end];
  const range = from < to ? [from, to] : [0, end];
  const hosts = rows
    .map((row) => row.host)
    .filter(Boolean)
    .sort(compareNaturally);
  const selected = getParams('host');
  const shown = rows.filter((row) =>
    selected.length > 0 ? selected.includes(row.host) : !row.host,
  );

  const x = {
    values: rows[0].user.map((unused, i) => (i + 0.5) * bucketMillis * 1000),
    format: formatDuration,
    range: range.map((millis) => millis * 1000),
    onZoom: (left, right) => navigate({from: Math.floor(left / 1000), to: Math.ceil(right / 1000)}),
  };
  const createPlot = (title, hint, format, lines) => {
    // TimeSeries.java has gauges in kilobytes, and rates in milliseconds per second.
    const scale = format === formatBytes ? 1024 : 0.001;
    return createTimeChartCard(
      title,
      hint,
      {x, format, height: 150, axisWidth: LANE_GUTTER},
      lines.map((line) => ({
        ...line,
        values: x.values.map((unused, i) => scale * sum(shown, (row) => row[line.member][i])),
      })),
    );
  };

  return [
    createToolbar(
      createSelect(
        'host',
        'Host',
        hosts.map((name) => [name, name]),
      ),
      h('span.control', 'Colour by', createSegmentedControl('colour', getColourModes())),
      getParam('from') || getParam('to')
        ? createParamLink({id: 'unzoom'}, {from: '', to: ''}, 'Reset zoom')
        : h('span.muted', 'Drag across a chart to zoom.'),
      hosts.length < data.hosts.length &&
        h(
          'span.muted',
          `${hosts.length} of ${formatCount(data.hosts.length)} hosts are shown individually.`,
        ),
    ),
    createLanesCard(hosts.filter(createParamFilter('host')), range),
    createPlot(
      'CPU',
      `Cores in use. Each point averages ${formatDuration(bucketMillis * 1000)}.`,
      formatCount,
      [
        {member: 'user', ...USER, stacked: true},
        {member: 'system', ...SYSTEM, stacked: true},
        {member: 'runQueue', label: 'threads waiting for a core', colour: 'text', dashed: true},
      ],
    ),
    createPlot('Memory', 'Summed over the JVMs that were running.', formatBytes, [
      {member: 'residentBytes', label: 'resident', colour: 'other'},
      {member: 'heapCommittedBytes', label: 'heap committed', colour: 'io'},
      {member: 'heapUsedBytes', label: 'heap used', colour: 'user'},
      {member: 'heapLiveBytes', label: 'heap after GC', colour: 'gc'},
    ]),
    createPlot('GC and JIT', 'Seconds per second, summed over the JVMs.', formatCount, [
      {member: 'gc', label: 'GC CPU', colour: 'gc', stacked: true},
      {member: 'jit', label: 'JIT CPU', colour: 'jit', stacked: true},
      {member: 'gcPause', label: 'GC pauses', colour: 'text', dashed: true},
    ]),
  ];
}
