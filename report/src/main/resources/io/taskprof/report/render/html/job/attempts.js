const MAX_ATTEMPT_CARDS = 10;

function renderAttemptsView() {
  const matchesHostAndStage = createHostStageFilter();
  const isOutcome = createParamFilter('outcome');
  const rows = data.attempts.filter((row) => matchesHostAndStage(row) && isOutcome(row.outcome));
  const outcomes = [...new Set(data.attempts.map((row) => row.outcome))];
  const unlistedCount = totals.attempts - sum(data.attempts, (row) => row.count);
  const columns = [
    {
      label: 'Attempt',
      value: (row) => row.id,
      cell: (row) => [
        h(
          'a',
          {href: getLinkWith({attempt: row.id}), onclick: () => window.scrollTo(0, 0)},
          row.id,
        ),
        row.count > 1 && h('span.muted', ` × ${formatCount(row.count)}`),
      ],
    },
    {label: 'Stage', value: (row) => row.stage, cell: (row) => formatStageLabel(row.stage)},
    {label: 'Host', value: (row) => row.host, cell: (row) => createHostName(row.host)},
    {label: 'Outcome', value: (row) => row.outcome, cell: createOutcomeBadge},
    {label: 'Start', value: (row) => row.start * 1000, format: formatDuration},
    {
      label: 'Wall time',
      value: (row) => row.wall / row.count,
      format: formatDuration,
      hint: 'For aggregated attempts, the mean',
    },
    ...createCpuColumns(rows),
    createNumberColumn('GC pauses', 'gcPause', formatDuration, {optional: true}),
    createNumberColumn('Records in', 'recordsIn', formatCount, {optional: true}),
    createNumberColumn('Bytes in', 'bytesIn', formatBytes, {optional: true}),
    createNumberColumn('Allocated', 'allocatedBytes', formatBytes, {optional: true}),
  ];
  return [
    getSelectedAttempts().slice(0, MAX_ATTEMPT_CARDS).map(createAttemptCard),
    createCard(
      'Attempts',
      'Unsuccessful attempts come first, then the slowest.' +
        (unlistedCount > 0
          ? ` ${formatCount(unlistedCount)} shorter attempts are included in all totals but not listed.`
          : ''),
      createSearchableTable(
        'attempts',
        columns,
        rows,
        (row) => row.id,
        createStageSelect(),
        createHostSelect(),
        createSelect(
          'outcome',
          'Outcome',
          outcomes.map((name) => [name, name]),
        ),
      ),
    ),
  ];
}

function createOutcomeBadge({outcome}) {
  return outcome === 'succeeded'
    ? h('span.muted', outcome)
    : h(
        `span.severity.${outcome === 'failed' ? 'critical' : 'warning'}`,
        `${OUTCOME_MARKS[outcome]} ${outcome}`,
      );
}

function getAttemptProperties(attempt) {
  return [
    ['attempt', attempt.id],
    ['stage', attempt.stage],
    ['host', attempt.host],
    [
      'outcome',
      attempt.outcome === 'unknown'
        ? 'unknown: no end or exit status was recorded'
        : attempt.outcome,
    ],
    ['failure', attempt.failure],
    ['started', formatInstant(data.startMillis + attempt.start)],
    ['wall time', formatDuration(attempt.wall)],
    [
      'CPU',
      `${formatDuration(getCpu(attempt))}, ${formatPercent(getSystemFraction(attempt))} system`,
    ],
    ['records in', attempt.recordsIn > 0 && formatCount(attempt.recordsIn)],
    ['bytes in', attempt.bytesIn > 0 && formatBytes(attempt.bytesIn)],
  ];
}

function createAttemptCard(attempt) {
  const createStacksLink = (label, compare) =>
    h('a.button', {href: getViewLink('stacks', {attempt: attempt.id, compare})}, label);
  const phases = attempt.phases.map(({name, wall}, i) => ({
    label: name,
    value: wall,
    colour: CATEGORY_COLOURS[i % CATEGORY_COLOURS.length],
  }));
  return h(
    'section.card.attempt',
    createToolbar(
      h('h2', attempt.id),
      createOutcomeBadge(attempt),
      attempt.hasStacks && [
        createStacksLink('Flame graph', ''),
        stageById.get(attempt.stage).attempts > 1 &&
          createStacksLink('Compare with the other attempts', 'y'),
      ],
      h(
        'a',
        {href: getLinkWith({attempt: getParams('attempt').filter((id) => id !== attempt.id)})},
        'Close',
      ),
    ),
    h(
      'div.attempt-parts',
      createPropertyList(getAttemptProperties(attempt).slice(1)),
      phases.length > 0 && h('div', h('h3', 'Phases'), createBreakdown(phases, formatDuration)),
      attempt.lastStack.length > 0 &&
        h('div', h('h3', 'Last recorded stack'), createStackTrace(attempt.lastStack)),
    ),
  );
}
