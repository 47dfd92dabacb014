// The page that compares two runs. DiffPageData.java defines its data.
// A delta is {before, after, change}, with durations in seconds and null for unknown values.

/** Relative changes up to this magnitude are displayed as noise. */
const NOISE_FRACTION = 0.05;

function formatSeconds(seconds) {
  return formatDuration((seconds ?? NaN) * 1e6);
}

/** Keyed by the names of MetricDelta.Unit. */
const DELTA_FORMATS = {NANOS: formatSeconds, BYTES: formatBytes, COUNT: formatCount};

/** Returns `amount` with its sign, in grey unless it is significant. */
function createSignedAmount(amount, format, isSignificant = true) {
  const isMuted = !isSignificant || !amount || !Number.isFinite(amount);
  const className = isMuted ? 'muted' : amount > 0 ? 'worse' : 'better';
  return h(`span.${className}`, withSign(format)(amount));
}

function createRelativeChange({change}, isSignificant = Math.abs(change) > NOISE_FRACTION) {
  return createSignedAmount(change, formatPercent, isSignificant);
}

function renderChangesView() {
  return [
    h('section.card', h('p.verdict', data.verdict)),
    data.stages.length > 0 && [createSummaryTiles(), createMatchedStagesCard()],
    h(
      'div.with-side',
      h(
        'div.column',
        createFindingChangeCards(data.findings.new, 'worse', 'New'),
        createFindingChangeCards(data.findings.gone, 'better', '✓ Gone'),
        createStackChangesCard(),
        createFindingChangeCards(data.findings.still, 'muted', 'Still present'),
        createUnmatchedStagesCard(),
      ),
      h(
        'div.column',
        createTotalsCard(),
        createSettingChangesCard(),
        data.caveats.length > 0 &&
          createCard('Caveats', null, h('div.small', createSentenceList(data.caveats))),
      ),
    ),
  ];
}

function createSummaryTiles() {
  const labels = {cpuSeconds: 'CPU', systemSeconds: 'System CPU', wallSeconds: 'Attempt wall time'};
  const {findings} = data;
  return createTiles([
    ...Object.entries(data.sameWork).map(([key, delta]) => ({
      label: `${labels[key]}, same work`,
      value: createRelativeChange(delta),
      detail: `${formatSeconds(delta.before)} → ${formatSeconds(delta.after)}`,
    })),
    {
      label: 'Findings',
      value: `${findings.gone.length} gone, ${findings.new.length} new`,
      detail: `${findings.still.length} still present`,
    },
  ]);
}

function createMatchedStagesCard() {
  const getTotalChange = ({perUnit: {cpuSeconds}, work}) =>
    (cpuSeconds.after - cpuSeconds.before) * work.after;
  const createChangeColumn = (label, key) => ({
    label,
    value: (row) => row.perUnit[key].change,
    format: formatPercent,
    optional: true,
    cell: (row) => createRelativeChange(row.perUnit[key]),
  });
  const columns = [
    {
      label: 'Stage',
      value: (row) => row.stage,
      cell: (row) => [
        h('a', {href: getViewLink('stacks', {stage: row.stage})}, formatStageLabel(row.stage)),
        row.name !== row.stage && h('span.muted', ` ${row.name}`),
      ],
    },
    {label: 'Per', value: (row) => row.unit},
    {label: 'Work', value: (row) => row.work.change, format: withSign(formatPercent)},
    {label: 'CPU before', value: (row) => row.perUnit.cpuSeconds.before, format: formatSeconds},
    {label: 'CPU after', value: (row) => row.perUnit.cpuSeconds.after, format: formatSeconds},
    {
      ...createChangeColumn('Change', 'cpuSeconds'),
      cell: (row) => createRelativeChange(row.perUnit.cpuSeconds, row.clear),
    },
    {
      label: 'Total',
      hint: 'The change in total CPU time for the same work',
      value: getTotalChange,
      format: formatSeconds,
      cell: (row) => createSignedAmount(getTotalChange(row), formatSeconds, row.clear),
    },
    createChangeColumn('User', 'userSeconds'),
    createChangeColumn('System', 'systemSeconds'),
    createChangeColumn('Wall time', 'wallSeconds'),
    createChangeColumn('GC pauses', 'gcPauseSeconds'),
    createChangeColumn('Allocated', 'allocatedBytes'),
  ];
  return createCard(
    'Stages, per unit of work',
    'Sorted by the change in total CPU time. Grey changes are within the noise.',
    createTable('stages', columns, data.stages, 12),
  );
}

function createFindingChangeCards(findings, className, status) {
  return findings.map((finding) =>
    createFindingCard(
      className === 'better' ? {...finding, remedy: ''} : finding,
      h(`span.status.${className}`, status),
    ),
  );
}

function createStackChangesCard() {
  const createKindTable = (kind) => {
    const rows = data.stackChanges.filter((row) => row.kind === kind.id);
    return (
      rows.length > 0 &&
      h(
        'table.data',
        h(
          'tr',
          h('th', h('a', {href: getViewLink('stacks', {kind: kind.id})}, kind.label)),
          ['Before', 'After', 'Difference'].map((label) => h('th.number', label)),
        ),
        rows.map(({frames, unit, before, after}) =>
          h(
            'tr',
            h('td', createStackTrace(frames)),
            [before, after].map((amount) => h('td.number', DELTA_FORMATS[unit](amount))),
            h('td.number', createSignedAmount(after - before, DELTA_FORMATS[unit])),
          ),
        ),
      )
    );
  };
  return (
    data.stackChanges.length > 0 &&
    createCard(
      'Stacks with the largest changes',
      'For the same work, innermost frame first.',
      h('div.evidence', STACK_KINDS.map(createKindTable)),
    )
  );
}

function createUnmatchedStagesCard() {
  const rows = [
    ...data.stagesOnlyBefore.map((row) => ({...row, side: 'before'})),
    ...data.stagesOnlyAfter.map((row) => ({...row, side: 'after'})),
  ];
  return (
    rows.length > 0 &&
    createCard(
      'Unmatched stages',
      'These count only in the totals.',
      createTable(
        'lone',
        [
          {
            label: 'Stage',
            value: (row) => row.id,
            cell: (row) => [formatStageLabel(row.id), h('span.muted', ` ${row.name}`)],
          },
          {label: 'Run', value: (row) => row.side},
          createNumberColumn('Attempts', 'attempts', formatCount),
          createNumberColumn('CPU', 'cpu', formatDuration),
        ],
        rows,
        10,
      ),
    )
  );
}

function createTotalsCard() {
  return createCard(
    'Totals',
    'Not adjusted for the amount of work.',
    h(
      'table.changes',
      h('tr', h('th'), h('th.number', 'Before'), h('th.number', 'After'), h('th')),
      data.totals.map((delta) =>
        h(
          'tr',
          h('td', delta.label),
          [delta.before, delta.after].map((value) =>
            h('td.number', DELTA_FORMATS[delta.unit](value)),
          ),
          h('td.number', createRelativeChange(delta, false)),
        ),
      ),
    ),
  );
}

function createSettingChangesCard() {
  return (
    data.settings.length > 0 &&
    createCard(
      'Settings that differ',
      null,
      createPropertyList(
        data.settings.map(({name, before, after}) => [name, `${before} → ${after}`]),
      ),
    )
  );
}

function renderFlameGraphsView() {
  const kind = getSelectedStackKind();
  const widthOptions = [
    ['after', 'After'],
    ['before', 'Before'],
  ];
  const widthSide = getSelectedOption('widths', widthOptions);
  const sides = widthSide === 'after' ? ['after', 'before'] : ['before', 'after'];
  const workRatios = new Map(data.stages.map(({stage, work}) => [stage, work.after / work.before]));
  const isStageSelected = createParamFilter('stage');
  const selection = getSlices(kind)
    .filter((slice) => isStageSelected(slice.stage))
    .map((slice) => ({
      slice,
      scale: slice.side === 'before' ? workRatios.get(slice.stage) : 1,
      isBaseline: slice.side !== widthSide,
    }));
  const stageOptions = data.stages.map(({stage}) => [stage, formatStageLabel(stage)]);
  const resetZoom = {zoom: ''};
  return [
    createToolbar(
      createStackKindControl(),
      createSelect('stage', 'Stage', stageOptions, resetZoom),
      h('span.control', 'Widths', createSegmentedControl('widths', widthOptions, resetZoom)),
    ),
    hasAmounts(selection)
      ? [createDifferenceTable(selection, kind, sides), createFlameGraph(selection, kind, sides)]
      : h('section.card', createEmptyState(`The run ${widthSide} has no stacks of this kind.`)),
  ];
}

startPage(
  'Before and after',
  ['before', 'after'].map(
    (side) => `${side}: ${data[side].title}, ${formatInstant(data[side].startMillis)}`,
  ),
  [
    {id: 'changes', label: 'What changed', render: renderChangesView},
    {id: 'stacks', label: 'Flame graphs', render: renderFlameGraphsView},
  ],
);
