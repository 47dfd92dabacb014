// The functions that a job's views share, and the page's entry point.

const {totals} = data;
const activeHostCount = data.hosts.filter((host) => host.attempts > 0).length;
const stageById = new Map(data.stages.map((stage) => [stage.id, stage]));

function getCpu(row) {
  return row.user + row.system;
}

function getSystemFraction(row) {
  return row.system / getCpu(row);
}

function createHostSelect(otherChanges = {}) {
  return createSelect(
    'host',
    'Host',
    data.hosts.map(({name}) => [name, name]),
    otherChanges,
  );
}

function createStageSelect(otherChanges = {}) {
  return createSelect(
    'stage',
    'Stage',
    data.stages.map(({id}) => [id, formatStageLabel(id)]),
    otherChanges,
  );
}

/** Returns a predicate that accepts the rows whose host and stage are selected. */
function createHostStageFilter() {
  const isHost = createParamFilter('host');
  const isStage = createParamFilter('stage');
  return (row) => isHost(row.host) && isStage(row.stage);
}

/** Returns whether a finding names fewer hosts than ran attempts. */
function isHostSpecific({hosts}) {
  return hosts.length < activeHostCount;
}

/** Creates a card with a chart of those of `allSeries` that have a positive value. */
function createTimeChartCard(title, hint, options, allSeries) {
  const series = allSeries.filter((line) => line.values.some((value) => value > 0));
  return createCard(
    title,
    hint,
    series.length === 0
      ? createEmptyState('None was recorded.')
      : createChart({...options, series}),
  );
}

/** Creates the CPU columns. Their bars are relative to the maximum of `rows`. */
function createCpuColumns(rows) {
  const maxCpu = findMax(rows, getCpu);
  return [
    {
      label: 'CPU',
      value: getCpu,
      format: formatDuration,
      cell: (row) => [
        formatDuration(getCpu(row)),
        createBar(
          [
            {...USER, value: row.user},
            {...SYSTEM, value: row.system},
          ],
          maxCpu,
        ),
      ],
    },
    {
      label: 'System',
      value: getSystemFraction,
      format: formatPercent,
      hint: 'System time as a fraction of CPU time',
    },
    createNumberColumn('Run queue', 'runQueue', formatDuration, {
      optional: true,
      hint: 'Runnable, but waiting for a core',
    }),
  ];
}

for (const row of [...data.attempts, ...data.hostStages]) {
  row.phases = row.phases.map(([name, start, wall, user, system]) => ({
    name,
    start,
    wall,
    user,
    system,
  }));
}

startPage(
  data.title,
  [...data.subtitles, formatInstant(data.startMillis)],
  [
    {id: 'overview', label: 'Overview', render: renderOverviewView},
    {id: 'hosts', label: 'Hosts', render: renderHostsView},
    {id: 'timeline', label: 'Timeline', render: renderTimelineView},
    {id: 'stacks', label: 'Flame graphs', render: renderStacksView},
    {id: 'methods', label: 'Methods', render: renderMethodsView},
    {id: 'attempts', label: 'Attempts', render: renderAttemptsView},
    {id: 'threads', label: 'Threads', render: renderThreadsView},
    {id: 'distributions', label: 'Distributions', render: renderDistributionsView},
    {id: 'utilisation', label: 'Utilisation', render: renderUtilisationView},
  ],
);
