// The fleet page. FleetPageSchemas.java defines its data, in cores, megabytes and seconds.

const BYTES_PER_MB = 2 ** 20;
const MILLIS_PER_DAY = 864e5;

function formatFleetMb(megabytes) {
  return formatBytes(megabytes * BYTES_PER_MB);
}

/** Returns a formatter of resource-seconds, of which `divisor` make one `unit`-second. */
function createResourceTimeFormat(unit, divisor) {
  return (seconds) =>
    formatInUnits(seconds / divisor, [
      [`${unit}-s`, 1],
      [`${unit}-min`, 60, 600],
      [`${unit}-h`, 3600, 7200],
    ]);
}

/** `levelKey`, `fractionKey` and `usageSuffix` name the resource's members in the data. */
const FLEET_MEMORY = {
  label: 'Memory',
  colour: 'gc',
  levelKey: 'memoryMb',
  fractionKey: 'memoryShare',
  usageSuffix: 'MemoryMbSeconds',
  formatLevel: formatFleetMb,
  formatUsage: createResourceTimeFormat('GB', 1024),
};
const FLEET_CPU = {
  label: 'CPU',
  colour: 'user',
  levelKey: 'cores',
  fractionKey: 'coreShare',
  usageSuffix: 'CoreSeconds',
  formatLevel: formatCount,
  formatUsage: createResourceTimeFormat('core', 1),
};
const FLEET_RESOURCES = [FLEET_MEMORY, FLEET_CPU];

function createTextColumn(label, member) {
  return {label, value: (row) => row[member]};
}

function createUsageColumns() {
  return [
    ...FLEET_RESOURCES.flatMap(({label, colour, fractionKey, usageSuffix, formatUsage}) => [
      createNumberColumn(`${label} idle`, `idle${usageSuffix}`, formatUsage, {optional: true}),
      createNumberColumn(`${label} used`, `used${usageSuffix}`, formatUsage),
      createNumberColumn(`${label} utilisation`, fractionKey, formatPercent, {
        optional: true,
        hint: 'Used divided by reserved',
        cell: (row) =>
          h(
            'span.fleet-fraction',
            createBar([{label, value: Math.min(1, row[fractionKey]), colour}], 1),
            h('span', formatPercent(row[fractionKey])),
          ),
      }),
    ]),
    createTextColumn('Bottleneck', 'bottleneck'),
  ];
}

function createGroupColumns(label) {
  return [
    createTextColumn(label, 'name'),
    createNumberColumn('Jobs', 'jobs', formatCount),
    ...createUsageColumns(),
  ];
}

function renderFleetOverview() {
  const {capacity} = data;
  return [
    createTiles([
      ...FLEET_RESOURCES.map(describeTotalUsage),
      capacity && {
        label: 'Stranded cores',
        value: formatCount(capacity.stranded.cores),
        detail: `on ${formatCount(capacity.fullNodes)} full of ${formatPlural(capacity.nodes, 'node')}`,
      },
      {
        label: 'Outlier hosts',
        value: formatCount(data.outlierHosts.length),
        detail: 'in many jobs',
      },
      {
        label: 'Drifting jobs',
        value: formatCount(data.trends.length),
        detail: 'in cost or bottleneck',
      },
    ]),
    capacity && h('div.fleet-pair', FLEET_RESOURCES.map(createCapacityCard)),
    h('div.fleet-pair', FLEET_RESOURCES.map(createTimelineCard)),
    createCard(
      'Applications by idle memory',
      'Dates and long numbers in names are shown as #.',
      createTable('top', createGroupColumns('Application'), data.applications, 10),
    ),
    data.notes.length > 0 && createCard('Notes', null, createSentenceList(data.notes)),
  ];
}

/** Returns the tile for one of FLEET_RESOURCES. */
function describeTotalUsage({label, fractionKey, usageSuffix, formatUsage}) {
  const [reserved, used, idle] = ['reserved', 'used', 'idle'].map(
    (prefix) => data.total[prefix + usageSuffix],
  );
  return reserved > 0
    ? {
        label: `${label} used of reserved`,
        value: formatPercent(data.total[fractionKey]),
        detail: `${formatUsage(idle)} of ${formatUsage(reserved)} idle`,
      }
    : {label: `${label} used`, value: formatUsage(used), detail: 'the reservation is unknown'};
}

function createCapacityCard({label, colour, levelKey, formatLevel}) {
  const {levels, offered} = data.capacity;
  const maxAmount = findMax(levels, (level) => level[levelKey]);
  return createCard(
    `${label}: cluster capacity and usage`,
    'Includes unprofiled containers. Percentages are of the offered capacity.',
    h(
      'div.fleet-levels',
      levels.map((level) => [
        h('span', level.label),
        createBar([{label: level.label, value: level[levelKey], colour}], maxAmount),
        h('span.number', formatLevel(level[levelKey])),
        h('span.number.muted', formatPercent(level[levelKey] / offered[levelKey])),
      ]),
    ),
  );
}

function createTimelineCard({label, colour, levelKey, usageSuffix}) {
  const [scale, format] = levelKey === 'cores' ? [1, formatCount] : [BYTES_PER_MB, formatBytes];
  const getMeans = (prefix) =>
    data.timeline.map((bucket) => (scale * bucket[prefix + usageSuffix] * 1000) / data.stepMillis);
  const showsDate = data.endMillis - data.startMillis > MILLIS_PER_DAY;
  const x = {
    values: data.timeline.map((bucket) => bucket.startMillis + data.stepMillis / 2),
    format: (millis) => formatInstant(millis).slice(...(showsDate ? [5, 16] : [11, 19])),
  };
  return createCard(
    `${label} of the profiled containers`,
    `Each point is the mean over ${formatDuration(data.stepMillis * 1000)}. Times are UTC.`,
    createChart({
      x,
      format,
      series: [
        {label: 'used', values: getMeans('used'), colour, stacked: true},
        {label: 'reserved', values: getMeans('reserved'), colour: 'text'},
      ],
    }),
  );
}

function renderIdleResourcesView() {
  const labels = {applications: 'Application', users: 'User', queues: 'Queue', jobs: 'Job'};
  const grouping = getSelectedOption('by', Object.entries(labels));
  const columns =
    grouping !== 'jobs'
      ? createGroupColumns(labels[grouping])
      : [
          createTextColumn('Job', 'id'),
          createTextColumn('Name', 'name'),
          createTextColumn('User', 'user'),
          createTextColumn('Queue', 'queue'),
          ...createUsageColumns(),
        ];
  const [controls, results] = createSearchableTable(
    'waste',
    columns,
    data[grouping],
    (row) => [row.name, row.id, row.user, row.queue].join(' '),
    createSegmentedControl('by', Object.entries(labels)),
  );
  return [controls, h('section.card', results)];
}

function renderContainerSizesView() {
  if (!data.capacity) {
    // The first note explains how to provide the node snapshots.
    return h('section.card', createEmptyState(data.notes[0]));
  }
  const {label, cores, memoryMb} = data.capacity.stranded;
  return [
    createCard(
      'Stranded capacity',
      null,
      h(
        'p',
        `${formatPlural(cores, 'core')} and ${formatFleetMb(memoryMb)} of memory were ${label}.`,
      ),
    ),
    createCard(
      'Stranded capacity by container size',
      'On a node filled with one size of container.',
      createTable(
        'shapes',
        [
          createTextColumn('Container', 'containerSize'),
          createNumberColumn('Profiled', 'containers', formatCount),
          createNumberColumn('Peak', 'peakMb', formatFleetMb),
          createTextColumn('Node', 'nodeSize'),
          createNumberColumn('Per node', 'perNode', formatCount),
          createNumberColumn('Stranded cores', 'strandedCores', formatCount),
          createNumberColumn('Stranded memory', 'strandedMemoryMb', formatFleetMb),
          createTextColumn('Recommended size', 'advice'),
        ],
        data.capacity.packings,
      ),
    ),
  ];
}

function renderFleetHostsView() {
  const percentileLabels = {p0: 'Min', p10: 'p10', p50: 'Median', p90: 'p90', p100: 'Max'};
  return [
    createCard(
      'Recurring outlier hosts',
      'The report of any affected job analyses the cause.',
      data.outlierHosts.length === 0
        ? createEmptyState('No host is a recurring outlier (minimum: 3 jobs).')
        : createTable(
            'outliers',
            [
              createTextColumn('Host', 'host'),
              createNumberColumn('Jobs', 'jobs', formatCount),
              createNumberColumn('Of', 'comparedJobs', formatCount),
              createNumberColumn('CPU for the same work', 'costRatio', formatRatio),
              createNumberColumn('System fraction', 'systemShare', formatPercent),
              createNumberColumn('Baseline', 'usualSystemShare', formatPercent),
              createNumberColumn('Excess CPU', 'excessCoreSeconds', FLEET_CPU.formatUsage),
              createNumberColumn('Since', 'sinceMillis', formatInstant),
            ],
            data.outlierHosts,
          ),
    ),
    data.percentiles.length > 0 &&
      createCard(
        'Utilisation over hosts and time',
        null,
        createTable(
          'spreads',
          [
            createTextColumn('Fraction', 'label'),
            ...Object.entries(percentileLabels).map(([member, label]) =>
              createNumberColumn(label, member, formatPercent),
            ),
          ],
          data.percentiles,
        ),
      ),
    createCard(
      'Hosts',
      'The profiled containers of each host.',
      createTable('hosts', createGroupColumns('Host'), data.hosts),
    ),
  ];
}

function createSparkline(values) {
  const maxValue = findMax(values, (value) => value) || 1;
  return h(
    'span.fleet-sparkline',
    values.map((value) => h('span', {style: {height: `${(100 * value) / maxValue}%`}})),
  );
}

function renderTrendsView() {
  return createCard(
    'Drift of recurring jobs',
    'The latest runs relative to the earliest.',
    data.trends.length === 0
      ? createEmptyState('No recurring job has changed (minimum: 6 runs).')
      : createTable(
          'drifts',
          [
            createTextColumn('Application', 'name'),
            createTextColumn('User', 'user'),
            createNumberColumn('Runs', 'runs', formatCount),
            {
              ...createTextColumn('CPU per run', 'name'),
              cell: (row) => createSparkline(row.coreSecondsByRun),
            },
            createNumberColumn('CPU', 'cpuRatio', formatRatio),
            createNumberColumn('Input', 'workRatio', formatRatio),
            createNumberColumn('CPU per input', 'cpuPerWorkRatio', formatRatio),
            createNumberColumn('Memory reserved', 'reservedMemoryRatio', formatRatio),
            createTextColumn('Bottleneck', 'bottleneck'),
          ],
          data.trends,
        ),
  );
}

startPage(
  'Fleet',
  [data.title, `${formatInstant(data.startMillis)} to ${formatInstant(data.endMillis)}`],
  [
    {id: 'overview', label: 'Overview', render: renderFleetOverview},
    {id: 'waste', label: 'Idle resources', render: renderIdleResourcesView},
    {id: 'shapes', label: 'Container sizes', render: renderContainerSizesView},
    {id: 'hosts', label: 'Hosts', render: renderFleetHostsView},
    {id: 'drift', label: 'Drift', render: renderTrendsView},
  ],
);
