const MAX_TOP_METHODS = 6;

function renderOverviewView() {
  return [
    createTotalTiles(),
    h(
      'div.with-side',
      h('div.column', createFindingCards(), createStagesCard(), createCallTreeCard()),
      h('div.column', createTimeCard(), createTopMethodsCard(), createCoverageCard()),
    ),
  ];
}

function createTotalTiles() {
  const {wall, stages, attempts, jvms, gcPause, allocatedBytes: allocated} = totals;
  const unsuccessful = Object.keys(OUTCOME_MARKS)
    .filter((outcome) => totals[outcome] > 0)
    .map((outcome) => `${formatCount(totals[outcome])} ${outcome}`);
  const cpu = getCpu(totals);
  return createTiles([
    {label: 'Elapsed', value: formatDuration(wall), detail: formatPlural(stages, 'stage')},
    {
      label: 'CPU',
      value: formatDuration(cpu),
      detail: wall > 0 && `${formatCount(cpu / wall)} cores on average`,
    },
    {
      label: 'System fraction',
      value: formatPercent(getSystemFraction(totals)),
      detail: `${formatDuration(totals.system)} in the kernel`,
    },
    {
      label: 'GC pauses',
      value: formatDuration(gcPause),
      detail: allocated > 0 && `${formatBytes(allocated)} allocated`,
    },
    {
      label: 'Attempts',
      value: formatCount(attempts),
      detail: unsuccessful.join(', ') || (attempts > 0 && 'all succeeded'),
    },
    {
      label: 'Hosts',
      value: formatCount(data.hosts.length),
      detail: `${formatPlural(jvms, 'JVM')} profiled`,
    },
  ]);
}

function createFindingCards() {
  if (data.findings.length === 0) {
    return createCard('No findings', null, h('p', 'No rule matched the measured data.'));
  }
  return data.findings.map((finding, index) => {
    const [label, href] = getEvidenceLink(finding);
    return createFindingCard(
      finding,
      h('a.evidence-link', {href}, `${label} →`),
      index === 0 && data.findings.length <= 2,
    );
  });
}

/** Returns the label and the fragment of the view that shows the evidence for a finding. */
function getEvidenceLink({view, hosts, stages, attempts, metric}) {
  const isWait = WAITS.some((wait) => wait.metric === metric);
  const host = isHostSpecific({hosts}) ? hosts : [];
  const stage = stages.filter((id) => stageById.has(id));
  const hostsLink = ['See the hosts', getViewLink('hosts')];
  const attemptsLink = [
    'See the attempts',
    getViewLink('attempts', attempts.length > 0 ? {attempt: attempts} : {stage, host}),
  ];
  const timelineLink = ['See the timeline', getViewLink('timeline', {host})];
  const getStacksLink = (kind) =>
    data.hasSamples
      ? ['See the stacks', getViewLink('stacks', {kind, host, stage})]
      : ['See the threads', getViewLink('threads', {host})];
  const getComparisonLink = (filter, fallback) =>
    data.hasSamples
      ? [
          'Compare the stacks',
          getViewLink('stacks', {...filter, kind: isWait && 'wait', compare: 'y'}),
        ]
      : fallback;
  return {
    HOSTS: hostsLink,
    HOSTS_DIFF: getComparisonLink({host, stage}, hostsLink),
    ATTEMPTS_DIFF: getComparisonLink({attempt: attempts}, attemptsLink),
    ATTEMPTS: attemptsLink,
    TIMELINE: timelineLink,
    UTILISATION: ['See the utilisation', getViewLink('utilisation')],
    CPU_STACKS: getStacksLink('cpu'),
    SYSTEM_STACKS: getStacksLink('system'),
    WAIT_STACKS: getStacksLink('wait'),
    ALLOCATION_STACKS: getStacksLink('alloc'),
    LOCK_STACKS: getStacksLink('lock'),
  }[view];
}

function createTimeCard() {
  const createSection = (title, amounts, parts) =>
    Object.values(amounts).some(Boolean) && [
      h('h3', title),
      createBreakdown(
        parts.map((part) => ({...part, value: amounts[part.metric]})),
        formatDuration,
      ),
    ];
  return createCard(
    'Time breakdown',
    null,
    createSection('Wall time of task threads', data.taskTime, [USER, SYSTEM, ...WAITS]),
    createSection('CPU time of the processes', data.processCpu, [
      {...USER, label: 'application, user'},
      {...SYSTEM, label: 'application, system'},
      {metric: 'gc', label: 'GC', colour: 'gc'},
      {metric: 'jit', label: 'JIT', colour: 'jit'},
      {metric: 'children', label: 'child processes', colour: 'lock'},
      {metric: 'profiler', label: 'profiler', colour: 'other'},
    ]),
  );
}

function createTopMethodsCard() {
  const [cpu] = STACK_KINDS;
  const inAttempts = getSlices(cpu)
    .filter((slice) => slice.stage)
    .map((slice) => ({slice}));
  const all = sumByMethod(inAttempts, cpu, {});
  const total = sum(all, (method) => method.self.total);
  const methods = all.filter(({frame, self}) => !isLabel(frame) && self.total > 0);
  return (
    methods.length > 0 &&
    createCard(
      'Top methods',
      "Self time as a fraction of the attempts' CPU time.",
      h(
        'table.top',
        methods
          .slice(0, MAX_TOP_METHODS)
          .map(({name, self}) =>
            h(
              'tr',
              h(
                'td',
                h('a', {href: getViewLink('stacks', {q: name}), title: name}, removePackage(name)),
              ),
              h('td', createBar(getParts(self, cpu), methods[0].self.total)),
              h('td.number', formatPercent(self.total / total)),
            ),
          ),
      ),
    )
  );
}

function createStagesCard() {
  const createName = ({id, name: description, details}) => [
    h('a', {href: getViewLink('attempts', {stage: id}), title: details}, formatStageLabel(id)),
    description !== id && h('span.muted', ` ${description}`),
  ];
  return (
    data.stages.length > 0 &&
    createCard(
      'Stages',
      null,
      createTable(
        'stages',
        [
          {label: 'Stage', value: (row) => row.id, cell: createName},
          createNumberColumn('Attempts', 'attempts', formatCount, {
            cell: (row) => [
              formatCount(row.attempts),
              row.started > row.attempts && h('span.muted', ` of ${formatCount(row.started)}`),
            ],
          }),
          createNumberColumn('Wall time', 'wall', formatDuration, {
            hint: 'Summed over the attempts',
          }),
          ...createCpuColumns(data.stages),
          data.hasSamples &&
            createNumberColumn('Samples', 'samples', formatCount, {hint: 'CPU samples'}),
          {
            label: 'CPU per unit',
            value: (row) => getCpu(row) / row.work,
            format: formatDuration,
            cell: (row) => [
              formatDuration(getCpu(row) / row.work),
              h('span.muted', ` / ${row.unit}`),
            ],
          },
        ],
        data.stages,
        12,
      ),
    )
  );
}

function createCallTreeCard() {
  return (
    data.callTree.length > 0 &&
    createCard(
      'Call tree',
      "The attempts' CPU. + starts a branch, and … stands for omitted frames. " +
        'Leaf lines name their largest metric.',
      createCallTreeTable(data.callTree),
    )
  );
}

function createCoverageCard() {
  const createSection = (title, texts) =>
    texts.length > 0 && [h('h3', title), createSentenceList(texts)];
  return createCard(
    'Coverage',
    null,
    h(
      'div.small',
      createSentenceList(data.coverage),
      createSection('Not measured', data.notMeasured),
      createSection('Omitted to limit the page size', data.omissions),
    ),
  );
}
