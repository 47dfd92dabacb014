const MEGABYTE = 1024 * 1024;

/** By the keys in Bottleneck.java. */
const BOTTLENECKS = [
  {member: 'compute', colour: 'user'},
  {member: 'memory', colour: 'gc'},
  {member: 'storage', colour: 'queue'},
  {member: 'network', colour: 'io'},
  {member: 'waiting', colour: 'idle'},
];

const MEMORY_PARTS = [
  {member: 'residentMb', label: 'resident', colour: 'other'},
  {member: 'committedHeapMb', label: 'committed heap', colour: 'io'},
  {member: 'liveHeapMb', label: 'live heap', colour: 'gc'},
  {member: 'offHeapMb', label: 'off-heap', colour: 'jit'},
  {member: 'childrenMb', label: 'child processes', colour: 'lock'},
];

function renderUtilisationView() {
  const total = data.utilisation;
  const formatSeconds = (value) => formatDuration(value * 1e6);
  const formatGbSeconds = (mbSeconds) => `${formatCount(mbSeconds / 1024)} GB·s`;
  const formatReserved = (amount, format) =>
    amount > 0 ? `${format(amount)} reserved` : 'reservation unknown';
  return [
    createTiles([
      {
        label: 'Reserved CPU used',
        value: formatPercent(total.coreShare),
        detail:
          total.aboveReservationCoreSeconds > 0 &&
          `${formatSeconds(total.aboveReservationCoreSeconds)} above a reservation`,
      },
      {
        label: 'CPU',
        value: formatSeconds(total.usedCoreSeconds),
        detail: formatReserved(total.reservedCoreSeconds, formatSeconds),
      },
      {label: 'Reserved memory used', value: formatPercent(total.memoryShare), detail: 'over time'},
      {
        label: 'Memory',
        value: formatGbSeconds(total.usedMemoryMbSeconds),
        detail: formatReserved(total.reservedMemoryMbSeconds, formatGbSeconds),
      },
    ]),
    total.withoutReservationMemoryMbSeconds > 0 &&
      total.reservedMemoryMbSeconds > 0 &&
      h(
        'p.notice',
        "Some JVMs have no reservation, such as a client's driver. " +
          'Their usage is included in the amounts and the charts, but not in the percentages.',
      ),
    createContainerMemoryCard(),
    createReservationCharts(),
    createReservationTable(),
  ];
}

function createReservationCharts() {
  const {timeline: points, stepMillis} = data.utilisation;
  const x = {
    values: points.map(({startMillis}) => (startMillis - data.startMillis + stepMillis / 2) * 1000),
    format: formatDuration,
  };
  const createPlot = (title, format, scale, lines) =>
    createTimeChartCard(
      title,
      null,
      {x, format},
      lines.map((line) => ({...line, values: points.map((point) => scale * point[line.member])})),
    );
  const reserved = {label: 'reserved', colour: 'text', dashed: true};
  return h(
    'div.grid',
    createPlot('Cores', formatCount, 1, [
      {member: 'usedCores', label: 'used', colour: 'user', stacked: true},
      {member: 'reservedCores', ...reserved},
    ]),
    createPlot('Memory', formatBytes, MEGABYTE, [
      ...MEMORY_PARTS,
      {member: 'reservedMb', ...reserved},
    ]),
  );
}

function createReservationTable() {
  const groupings = [
    ['stages', 'Stage'],
    ['hosts', 'Host'],
    ['containers', 'Container'],
  ];
  const by = getSelectedOption('by', groupings);
  const createMemoryColumn = (label, getMb) => ({
    label,
    value: (row) => getMb(row) * MEGABYTE,
    format: formatBytes,
    optional: true,
  });
  const createUsedColumn = (label, member) =>
    createNumberColumn(label, member, formatPercent, {
      optional: true,
      hint: 'Used as a fraction of reserved, over time',
      cell: (row) => [
        formatPercent(row[member]),
        createBar(
          [{value: Math.min(1, row[member]), colour: row[member] > 1 ? 'worse' : 'user'}],
          1,
        ),
      ],
    });
  const createBottleneckCell = (row) => {
    const parts = BOTTLENECKS.map(({member, colour}) => {
      const value = row[`${member}Seconds`] * 1e6;
      return {label: `${member} ${formatDuration(value)}`, value, colour};
    });
    const total = sum(parts, (part) => part.value);
    return total > 0 && h('span.bottleneck', createBar(parts, total), row.bottleneck);
  };
  return createCard(
    'Reserved and used resources',
    'Memory sizes are peaks. Their parts overlap, and do not add up.',
    createToolbar(
      h('span.control', 'By', createSegmentedControl('by', groupings, {reserved: ''})),
      by === 'stages' &&
        createLegend(BOTTLENECKS.map(({member, colour}) => ({label: member, colour}))),
    ),
    createTable(
      'reserved',
      [
        {
          label: groupings.find(([id]) => id === by)[1],
          value: (row) => row.id,
          cell: (row) => (by === 'stages' ? formatStageLabel(row.id) : row.id),
        },
        by === 'stages' && {
          label: 'Character',
          value: (row) => row.bottleneck,
          cell: createBottleneckCell,
        },
        by === 'containers' && {label: 'Host', value: (row) => row.host},
        createNumberColumn('Cores', 'reservedCores', formatCount, {optional: true}),
        {label: 'CPU', value: (row) => row.usedCoreSeconds * 1e6, format: formatDuration},
        createUsedColumn('CPU used', 'coreShare'),
        createUsedColumn('Memory used', 'memoryShare'),
        createMemoryColumn('Reserved', (row) => row.reservedMemoryMb),
        ...MEMORY_PARTS.map(({label, member}) =>
          createMemoryColumn(label, (row) => row.peak[member]),
        ),
      ],
      data.utilisation[by],
    ),
  );
}
