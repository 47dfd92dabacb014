function renderStacksView() {
  const kind = getSelectedStackKind();
  const isComparable =
    getParams('attempt').length > 0 || (getParams('host').length > 0 && data.hosts.length > 1);
  const sides =
    isComparable &&
    getParam('compare') &&
    (getParams('attempt').length > 0
      ? [getParams('attempt').length > 1 ? 'these attempts' : 'this attempt', 'the other attempts']
      : [getParams('host').length > 1 ? 'these hosts' : 'this host', 'the other hosts']);
  const selection = sides ? selectComparedStacks(kind) : selectStacks(kind);
  const controls = createToolbar(
    createStackFilters(),
    isComparable && createCheckbox('compare', 'Compare with the others', {zoom: ''}),
  );
  if (!hasAmounts(selection)) {
    return [
      controls,
      h(
        'section.card',
        createEmptyState(
          sides
            ? 'Nothing to compare: no other host or attempt did work in these stages, or none was sampled.'
            : 'No stacks match the selected filters.',
        ),
        createSamplingNotice(),
      ),
    ];
  }
  return [
    controls,
    createSamplingNotice(),
    sides && createDifferenceTable(selection, kind, sides),
    createFlameGraph(selection, kind, sides),
  ];
}

function createSamplingNotice() {
  return (
    !data.hasSamples &&
    h(
      'p.notice',
      'No stacks were sampled, so time is divided by the kind of thread only. ' +
        'Run with level=full to see the code.',
    )
  );
}

function createStackFilters() {
  const matchesHostAndStage = createHostStageFilter();
  const phases = [
    ...new Set(data.stacks.slices.filter(matchesHostAndStage).map((slice) => slice.phase)),
  ];
  const attempts = data.attempts.filter(
    (attempt) => attempt.hasStacks && matchesHostAndStage(attempt),
  );
  const reset = {zoom: ''};
  return [
    createStackKindControl(),
    createStageSelect({...reset, attempt: '', phase: ''}),
    createHostSelect({...reset, attempt: ''}),
    createSelect(
      'phase',
      'Phase',
      phases.filter(Boolean).map((name) => [name, name]),
      reset,
    ),
    createSelect(
      'attempt',
      'Attempt',
      attempts.map(({id, wall}) => [id, `${id} (${formatDuration(wall)})`]),
      reset,
    ),
  ];
}

function getSelectedAttempts() {
  const ids = new Set(getParams('attempt'));
  const matchesHostAndStage = createHostStageFilter();
  return data.attempts.filter((attempt) => ids.has(attempt.id) && matchesHostAndStage(attempt));
}

/** Returns the slices that pass every filter. Their sum equals the measured counters. */
function selectStacks(kind) {
  const [matchesHostAndStage, isAttempt] = [createHostStageFilter(), createParamFilter('attempt')];
  const slices = getSlices(kind).filter(
    (slice) => matchesHostAndStage(slice) && isAttempt(slice.attempt),
  );
  const byAttempt = getParams('attempt').length > 0;
  if (!byAttempt && !getParam('phase')) {
    return slices.map((slice) => ({slice}));
  }
  const measured = byAttempt ? getSelectedAttempts() : data.hostStages.filter(matchesHostAndStage);
  return scaleToCounters(slices, kind, createCounterSum(measured));
}

/**
 * Returns a function that sums a metric over `rows`, or over their selected phase if there is one.
 */
function createCounterSum(rows) {
  const parts = getParam('phase')
    ? rows.flatMap((row) => row.phases).filter(({name}) => name === getParam('phase'))
    : rows;
  return (metric) => sum(parts, (part) => part[metric]);
}

/**
 * The data has unsampled time only by host and stage. For an attempt or a phase, this adds the
 * difference from `measured(metric)` as an unsampled slice, or scales the samples down to it.
 */
function scaleToCounters(allSlices, kind, measured) {
  const isPhase = createParamFilter('phase');
  return kind.parts.flatMap(({metric}) => {
    const slices = allSlices.filter((slice) => slice.metric === metric && isPhase(slice.phase));
    const sampled = sum(slices, (slice) => sum(slice.amounts, Number));
    // Run-queue counters include helper threads, which the waiting stacks leave out.
    const total = (kind.slices === 'cpu' && measured(metric)) || sampled;
    const unsampled = {metric, nodes: [data.stacks.unsampledNode], amounts: [total - sampled]};
    return total > sampled
      ? [...slices, unsampled].map((slice) => ({slice, scale: 1}))
      : slices.map((slice) => ({slice, scale: total / sampled || 0}));
  });
}

/**
 * Returns the selected attempts or hosts, and as the baseline the remainder of each of their
 * stages, scaled to the same work. A stage without a remainder is omitted from both sides.
 */
function selectComparedStacks(kind) {
  const byAttempt = getParams('attempt').length > 0;
  const isSelected = byAttempt ? createParamFilter('attempt') : createParamFilter('host');
  const isShown = (slice) => isSelected(byAttempt ? slice.attempt : slice.host);
  const shownRows = byAttempt
    ? getSelectedAttempts()
    : data.hostStages.filter(createHostStageFilter());
  const slicesByStage = groupBy(getSlices(kind), (slice) => slice.stage);
  const pairsByStage = groupBy(data.hostStages, (pair) => pair.stage);
  return [...groupBy(shownRows, (row) => row.stage)].flatMap(([stage, rows]) => {
    const [slices, pairs] = [slicesByStage.get(stage) ?? [], pairsByStage.get(stage) ?? []];
    const work = sum(rows, (row) => row.work);
    const otherWork = sum(pairs, (pair) => pair.work) - work;
    const [shown, all] = [createCounterSum(rows), createCounterSum(pairs)];
    return work <= 0 || otherWork <= 0
      ? []
      : [
          ...scaleToCounters(slices.filter(isShown), kind, shown),
          ...scaleToCounters(
            slices.filter((slice) => !isShown(slice)),
            kind,
            (metric) => all(metric) - shown(metric),
          ).map(({slice, scale}) => ({slice, scale: (scale * work) / otherWork, isBaseline: true})),
        ];
  });
}
