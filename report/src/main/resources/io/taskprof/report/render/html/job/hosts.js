const MAX_HEAT_MAP_HOSTS = 25;
const MAX_HEAT_MAP_STAGES = 12;

/** The cost ratio and the system fraction at which a heat map cell reaches its full colour. */
const SATURATION_RATIO = 2.5;
const SATURATION_SYSTEM_FRACTION = 0.5;

function renderHostsView() {
  return [createHeatMaps(), createSettingsCard(), createHostsCard()];
}

/**
 * Returns the host-specific warnings and critical findings that name `host`, except those about
 * attempts.
 */
function getHostFindings(host) {
  return data.findings.filter(
    ({severity, hosts, view}) =>
      severity !== 'info' &&
      !view.startsWith('ATTEMPTS') &&
      isHostSpecific({hosts}) &&
      hosts.includes(host),
  );
}

function createHostName(name) {
  const findings = getHostFindings(name);
  return findings.length === 0
    ? name
    : h(
        `b.flagged.${findings[0].severity}`,
        {title: findings.map(({id}) => id).join(', ')},
        `▲ ${name}`,
      );
}

function createHeatMaps() {
  const costMetrics = [
    ['cpu', 'CPU'],
    ['wall', 'Wall time'],
  ];
  const byWall = getSelectedOption('cost', costMetrics) === 'wall';
  const getCost = (pair) => (byWall ? pair.wallPerUnit : pair.cpuPerUnit) ?? NaN;
  const isStage = createParamFilter('stage');
  const allStages = data.stages.filter(({id, attempts}) => attempts > 0 && isStage(id));
  const topStages = new Set(
    [...allStages].sort((a, b) => getCpu(b) - getCpu(a)).slice(0, MAX_HEAT_MAP_STAGES),
  );
  const stages = allStages.filter((stage) => topStages.has(stage));
  const baselineByStage = new Map(
    stages.map(({id, cpuBaseline, wallBaseline}) => [
      id,
      (byWall ? wallBaseline : cpuBaseline) ?? NaN,
    ]),
  );
  const getCostRatio = (pair) => getCost(pair) / baselineByStage.get(pair.stage);

  const allHosts = [
    ...groupBy(
      data.hostStages.filter((pair) => baselineByStage.has(pair.stage)),
      (pair) => pair.host,
    ),
  ];
  const hosts = allHosts
    .sort(
      (a, b) =>
        getHostFindings(b[0]).length - getHostFindings(a[0]).length ||
        findMax(b[1], getCostRatio) - findMax(a[1], getCostRatio),
    )
    .slice(0, MAX_HEAT_MAP_HOSTS)
    .sort((a, b) => compareNaturally(a[0], b[0]));
  if (hosts.length === 0) {
    return createCard('Hosts by stages', null, createEmptyState('No attempts were recorded.'));
  }

  const createTooltip = (pair) =>
    createPropertyList([
      ['host', pair.host],
      ['stage', pair.stage],
      ['attempts', formatCount(pair.attempts)],
      [
        `${byWall ? 'wall time' : 'CPU'} per ${stageById.get(pair.stage).unit}`,
        formatDuration(getCost(pair)),
      ],
      ['on the median host', formatDuration(baselineByStage.get(pair.stage))],
      ['system fraction', formatPercent(getSystemFraction(pair))],
    ]);
  const costMap = createHeatMap(
    'cost-map',
    hosts,
    stages,
    createTooltip,
    (pair) => ({
      text: formatRatio(getCostRatio(pair)),
      colour: getCostRatio(pair) > 1 ? 'worse' : 'better',
      intensity: Math.abs(Math.log(getCostRatio(pair)) / Math.log(SATURATION_RATIO)),
    }),
    ({id, unit}) => `${formatDuration(baselineByStage.get(id))} / ${unit}`,
  );
  const systemMap = createHeatMap(
    'share-map',
    hosts,
    stages,
    createTooltip,
    (pair) => ({
      text: formatPercent(getSystemFraction(pair)),
      colour: 'system',
      intensity: getSystemFraction(pair) / SATURATION_SYSTEM_FRACTION,
    }),
    (stage) => `${formatPercent(getSystemFraction(stage))} overall`,
  );

  return [
    createToolbar(
      h('span.control', 'Cost metric', createSegmentedControl('cost', costMetrics)),
      createStageSelect(),
      h(
        'span.muted',
        stages.length < allStages.length &&
          `The ${stages.length} with the most CPU time of ${formatCount(allStages.length)} stages. `,
        hosts.length < allHosts.length &&
          `The ${hosts.length} with the highest cost of ${formatCount(allHosts.length)} hosts.`,
      ),
    ),
    h(
      stages.length <= 4 ? 'div.grid' : 'div.column',
      createCard(
        'Cost per unit of work',
        'Relative to the median host in the same stage. ' +
          'Click a cell to compare that host with the others.',
        costMap,
      ),
      createCard(
        'System fraction of CPU time',
        "The fraction of the attempts' CPU time that was spent in the kernel.",
        systemMap,
      ),
    ),
  ];
}

/** `getCellStyle(pair)` returns {text, colour, intensity}, with an intensity in [0, 1]. */
function createHeatMap(id, hosts, stages, createTooltip, getCellStyle, getSubtitle) {
  const createCell = (pair) => {
    const {text, colour, intensity} = getCellStyle(pair);
    const strength = `calc(var(--job-tint) * ${Math.min(1, intensity || 0).toFixed(2)})`;
    const filter = {host: pair.host, stage: pair.stage};
    return h(
      'a',
      {
        href: data.hasSamples
          ? getViewLink('stacks', {...filter, compare: hosts.length > 1 && 'y'})
          : getViewLink('attempts', filter),
        style: {background: `color-mix(in srgb, var(--${colour}) ${strength}, var(--inset))`},
        onmousemove: (event) => showTooltip(createTooltip(pair), event.clientX, event.clientY),
        onmouseleave: () => showTooltip(null),
      },
      text,
    );
  };
  return h(
    'div.scroll',
    h(
      'table.heat',
      {id},
      h(
        'tr',
        h('th'),
        stages.map((stage) =>
          h(
            'th',
            {scope: 'col', title: stage.name || stage.id},
            h('div', formatStageLabel(stage.id)),
            h('div.subtitle', getSubtitle(stage)),
          ),
        ),
      ),
      hosts.map(([host, pairs]) =>
        h(
          'tr',
          h('th', {scope: 'row', title: host}, createHostName(host)),
          stages.map((stage) =>
            h('td', pairs.filter((pair) => pair.stage === stage.id).map(createCell)),
          ),
        ),
      ),
    ),
  );
}

function createSettingsCard() {
  const suspects = new Set(
    data.findings
      .flatMap(({settings}) => settings)
      .filter(({suspect}) => suspect)
      .map(({name}) => name),
  );
  const settings = [...groupBy(data.settings, (row) => row.setting)];
  const differing = settings
    .filter(([, values]) => values.length > 1)
    .sort((a, b) => suspects.has(b[0]) - suspects.has(a[0]));
  const common = settings.filter(([, values]) => values.length === 1);
  const createHostList = ({hosts, hostCount}) => [
    hosts.sort(compareNaturally).map((name, i) => [i > 0 && ', ', createHostName(name)]),
    hostCount > hosts.length &&
      h('span.muted', ` and ${formatCount(hostCount - hosts.length)} more`),
  ];
  return (
    settings.length > 0 &&
    createCard(
      'Host settings',
      data.hosts.length > 1 &&
        (differing.length === 0
          ? 'The hosts differ in no recorded setting.'
          : 'A setting is marked as suspect only if a metric that it affects differs too.'),
      differing.length > 0 &&
        h(
          'table.data.settings',
          {id: 'settings-table'},
          h('tr', h('th', 'Differing setting'), h('th', 'Value'), h('th', 'Hosts')),
          differing.map(([setting, values]) =>
            values.map((row, i) =>
              h(
                'tr',
                i === 0 &&
                  h(
                    'th',
                    {rowspan: values.length},
                    h('code', setting),
                    ' ',
                    suspects.has(setting) && h('span.severity.critical', 'suspect'),
                  ),
                h('td', h('code', row.value)),
                h('td', createHostList(row)),
              ),
            ),
          ),
        ),
      common.length > 0 &&
        h(
          'details.common',
          {open: differing.length === 0},
          h('summary', `${formatPlural(common.length, 'setting')} with one value`),
          createPropertyList(common.map(([setting, [{value}]]) => [setting, value])),
        ),
    )
  );
}

function createHostsCard() {
  const hosts = [...data.hosts].sort((a, b) => compareNaturally(a.name, b.name));
  return createCard(
    'Hosts',
    'Totals of the profiled processes, including GC and JIT threads.',
    createTable(
      'hosts',
      [
        {
          label: 'Host',
          value: (row) => row.name,
          cell: (row) =>
            h('a', {href: getViewLink('attempts', {host: row.name})}, createHostName(row.name)),
        },
        {
          label: 'Findings',
          optional: true,
          value: (row) =>
            getHostFindings(row.name)
              .map(({id}) => id)
              .join(', '),
        },
        createNumberColumn('JVMs', 'jvms', formatCount),
        createNumberColumn('Attempts', 'attempts', formatCount),
        createNumberColumn('Failed', 'failed', formatCount, {optional: true}),
        ...createCpuColumns(hosts),
        createNumberColumn('GC pauses', 'gcPause', formatDuration, {optional: true}),
        createNumberColumn('Minor faults', 'minorFaults', formatCount, {optional: true}),
        createNumberColumn('Major faults', 'majorFaults', formatCount, {optional: true}),
      ],
      hosts,
    ),
  );
}
