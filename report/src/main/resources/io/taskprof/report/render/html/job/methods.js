const INITIAL_TASK_METHOD_COUNT = 25;
const INITIAL_OTHER_METHOD_COUNT = 10;

function renderMethodsView() {
  const sources = [
    ['sampled', 'Sampled', renderSampledMethods],
    data.timings.length > 0 && ['timed', 'Instrumented', renderTimedMethods],
    data.sites.length > 0 && ['sites', 'Allocation sites', renderAllocationSites],
  ].filter(Boolean);
  const [, , render] = sources.find(([id]) => id === getSelectedOption('source', sources));
  return [
    sources.length > 1 && createToolbar(createSegmentedControl('source', sources, {methods: ''})),
    render(),
  ];
}

function renderSampledMethods() {
  const kind = getSelectedStackKind();
  const selection = selectStacks(kind);
  const getMethods = (inAttempts) =>
    sumByMethod(
      // The stage is "" outside attempts, and undefined in the slice that scaleToCounters adds.
      selection.filter(({slice}) => (slice.stage !== '') === inAttempts),
      kind,
      {folded: getParam('fold')},
    );
  const [taskMethods, otherMethods] = [getMethods(true), getMethods(false)];
  const methods = [...taskMethods, ...otherMethods];
  const total = sum(methods, (method) => method.self.total);
  const maxSelf = findMax(methods, (method) => method.self.total);
  const getStacksLink = (name) =>
    getViewLink('stacks', {
      ...Object.fromEntries(
        ['kind', 'stage', 'host', 'phase', 'attempt', 'fold'].map((key) => [key, getParams(key)]),
      ),
      q: name,
    });
  const columns = [
    {
      label: 'Method',
      value: (row) => row.name,
      cell: (row) =>
        h('a.inherit-colour', {href: getStacksLink(row.name)}, createMethodName(row.name)),
    },
    {
      label: 'Self',
      value: (row) => row.self.total,
      format: kind.format,
      hint: 'Without callees',
      cell: ({self}) => [kind.format(self.total), createBar(getParts(self, kind), maxSelf)],
    },
    {label: 'Self share', value: (row) => row.self.total / total, format: formatPercent},
    ...(kind.parts.length === 1
      ? []
      : kind.parts.map(({label}, i) => ({
          label: `Self ${label}`,
          value: (row) => row.self.parts[i],
          format: kind.format,
          optional: true,
        }))),
    {label: 'Total', value: (row) => row.all.total, format: kind.format, hint: 'With callees'},
    {label: 'Total share', value: (row) => row.all.total / total, format: formatPercent},
  ];
  return [
    createToolbar(createStackFilters()),
    createSamplingNotice(),
    h(
      'section.card',
      methods.length === 0
        ? createEmptyState('No stacks match the selected filters.')
        : createSearchableTables(
            columns,
            [
              {
                id: 'methods',
                title: otherMethods.length > 0 && 'In attempts',
                rows: taskMethods,
                initialRowCount:
                  otherMethods.length > 0 ? INITIAL_TASK_METHOD_COUNT : INITIAL_ROW_COUNT,
              },
              {
                id: 'outside',
                title: 'Outside attempts: JIT, GC, the profiler and other threads',
                rows: otherMethods,
                initialRowCount: INITIAL_OTHER_METHOD_COUNT,
              },
            ],
            (row) => row.name,
            createCheckbox('fold', 'Fold engine frames'),
          ),
    ),
  ];
}

function renderTimedMethods() {
  return createCard(
    'Timed methods',
    'Every call is counted. Percentiles are of the calls that were timed.',
    createSearchableTable(
      'methods',
      [
        {label: 'Method', value: (row) => row.name, cell: (row) => createMethodName(row.name)},
        createNumberColumn('Calls', 'calls', formatCount),
        createNumberColumn('Self', 'self', formatDuration, {hint: 'Without timed callees'}),
        createNumberColumn('Total', 'total', formatDuration),
        ...['p50', 'p99', 'Max'].map((label) => ({
          label,
          value: (row) => row.timedCalls[label.toLowerCase()],
          format: formatDuration,
        })),
      ],
      data.timings,
      (row) => row.name,
    ),
  );
}

function renderAllocationSites() {
  return createCard(
    'Allocation sites',
    'Estimated from samples. Live objects are those that were still reachable.',
    createSearchableTable(
      'methods',
      [
        {
          label: 'Class and site',
          value: (row) => row.frames[0] ?? '',
          cell: (row) => createStackTrace(row.frames),
        },
        createNumberColumn('Live', 'liveBytes', formatBytes),
        createNumberColumn('Live objects', 'liveObjects', formatCount),
        createNumberColumn('Allocated', 'allocatedBytes', formatBytes),
        createNumberColumn('Allocated objects', 'allocatedObjects', formatCount),
      ],
      data.sites,
      (row) => row.frames.join(' '),
    ),
  );
}
