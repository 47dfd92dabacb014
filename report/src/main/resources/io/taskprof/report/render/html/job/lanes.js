// A swimlane chart of each host's attempts, on a canvas that is aligned with the charts below it.

const LANE_GUTTER = 110;
const LANE_RIGHT_MARGIN = 24;
const LANES_HEIGHT = 380;
const CATEGORY_COLOURS = ['user', 'io', 'gc', 'queue', 'jit', 'system', 'lock', 'other'];
const OUTCOME_MARKS = {failed: '✕', killed: '■', unknown: '?'};

function getColourModes() {
  const hasPhases = data.attempts.some((attempt) => attempt.phases.length > 0);
  return [
    hasPhases && ['phase', 'Phase'],
    ['stage', 'Stage'],
    ['system', 'System fraction'],
  ].filter(Boolean);
}

function createLanesCard(hosts, range) {
  const inRange = (row) => row.end >= range[0] && row.start <= range[1];
  const attempts = groupBy(
    data.attempts.filter((row) => row.count === 1 && inRange(row)),
    (row) => row.host,
  );
  const unlistedSpans = groupBy(
    data.hostStages.filter((pair) => pair.hasUnlistedAttempts && inRange(pair)),
    (pair) => pair.host,
  );
  const bands = hosts
    .filter((host) => attempts.has(host) || unlistedSpans.has(host))
    .map((host) => ({
      host,
      lanes: packLanes(attempts.get(host) ?? []),
      unlistedSpans: unlistedSpans.get(host) ?? [],
    }));
  if (bands.length === 0) {
    return createCard(
      'Attempts',
      null,
      createEmptyState('No attempts ran on the selected hosts in this time range.'),
    );
  }
  const shown = bands.flatMap((band) => band.lanes.flat());
  const colouring = createLaneColouring(shown);
  const canvas = h('canvas.lanes', {
    'role': 'img',
    'aria-label': 'Attempts by host over time. The Attempts view lists them.',
  });

  let boxes = [];
  const findBox = ({offsetX: x, offsetY: y}) =>
    boxes.find(
      ({left, right, top, bottom}) => x >= left - 1 && x <= right + 1 && y >= top && y <= bottom,
    );
  canvas.addEventListener('mousemove', (event) => {
    const box = findBox(event);
    canvas.style.cursor = box ? 'pointer' : '';
    showTooltip(
      box && createPropertyList(getAttemptProperties(box.attempt)),
      event.clientX,
      event.clientY,
    );
  });
  canvas.addEventListener('mouseleave', () => showTooltip(null));
  canvas.addEventListener('click', (event) => {
    if (findBox(event)) {
      window.location.hash = getViewLink('attempts', {attempt: findBox(event).attempt.id});
    }
  });

  return createCard(
    'Attempts',
    null,
    observeWidth(
      h('div', canvas),
      (width) => (boxes = drawLanes(canvas, width, bands, range, colouring)),
    ),
    h(
      'div.lanes-key',
      createLegend([
        ...colouring.legend,
        ...(unlistedSpans.size > 0
          ? [{colour: 'line', label: 'span of attempts that are not shown individually'}]
          : []),
      ]),
      h(
        'div.legend',
        Object.entries(OUTCOME_MARKS)
          .filter(([outcome]) => shown.some((attempt) => attempt.outcome === outcome))
          .map(([outcome, mark]) => h('span', h('b.flagged.critical', mark), ` ${outcome}`)),
      ),
    ),
  );
}

/** Assigns each of `attempts` to the first lane that is free at its start. */
function packLanes(attempts) {
  const lanes = [];
  for (const attempt of attempts.sort((a, b) => a.start - b.start)) {
    const freeLane = lanes.find((lane) => lane[lane.length - 1].end <= attempt.start);
    if (freeLane) {
      freeLane.push(attempt);
    } else {
      lanes.push([attempt]);
    }
  }
  return lanes;
}

/** Returns a `legend`, and `getIntervals(attempt)`, which returns {start, end, colour, opacity}. */
function createLaneColouring(attempts) {
  const mode = getSelectedOption('colour', getColourModes());
  if (mode === 'system') {
    return {
      legend: [
        {colour: 'idle', label: 'all user'},
        {colour: 'system', label: `${formatPercent(SATURATION_SYSTEM_FRACTION)} system or more`},
      ],
      getIntervals: ({start, end, user, system}) => [
        {start, end, colour: 'idle'},
        {
          start,
          end,
          colour: 'system',
          opacity: getSystemFraction({user, system}) / SATURATION_SYSTEM_FRACTION || 0,
        },
      ],
    };
  }
  const getNamedIntervals = ({stage, start, end, count, phases}) =>
    mode === 'phase' && count === 1 && phases.length > 0
      ? phases.map((phase) => ({...phase, end: phase.start + phase.wall / 1000}))
      : [{name: formatStageLabel(stage), start, end}];
  const names = [
    ...new Set(
      [...attempts]
        .sort((a, b) => a.start - b.start)
        .flatMap(getNamedIntervals)
        .map(({name}) => name),
    ),
  ];
  const colours = new Map(
    names.map((name, i) => [name, CATEGORY_COLOURS[i % CATEGORY_COLOURS.length]]),
  );
  return {
    legend: names
      .slice(0, 2 * CATEGORY_COLOURS.length)
      .map((label) => ({label, colour: colours.get(label)})),
    getIntervals: (attempt) => [
      {start: attempt.start, end: attempt.end, colour: 'idle'},
      ...getNamedIntervals(attempt).map((interval) => ({
        ...interval,
        colour: colours.get(interval.name),
      })),
    ],
  };
}

/** Returns the boxes {attempt, left, right, top, bottom} that it drew. */
function drawLanes(canvas, width, bands, [from, to], colouring) {
  const laneHeight = Math.max(
    2,
    Math.min(20, Math.floor(LANES_HEIGHT / sum(bands, (band) => band.lanes.length))),
  );
  const getBandHeight = (band) => Math.max(18, Math.min(200, band.lanes.length * laneHeight) + 6);
  const height = sum(bands, getBandHeight) + 20;
  canvas.width = width * window.devicePixelRatio;
  canvas.height = height * window.devicePixelRatio;
  canvas.style.height = `${height}px`;
  const context = canvas.getContext('2d');
  context.scale(window.devicePixelRatio, window.devicePixelRatio);
  context.textBaseline = 'middle';
  context.font = '11px system-ui, sans-serif';
  const colours = new Map(
    [...CATEGORY_COLOURS, 'idle', 'line', 'text', 'muted', 'critical', 'card'].map((name) => [
      name,
      resolveColour(name),
    ]),
  );
  const plotWidth = width - LANE_GUTTER - LANE_RIGHT_MARGIN;
  const toX = (millis) =>
    LANE_GUTTER + plotWidth * Math.max(0, Math.min(1, (millis - from) / (to - from)));
  const fillInterval = ({start, end, colour, opacity = 1}, top, thickness) => {
    context.fillStyle = colours.get(colour);
    context.globalAlpha = Math.min(1, opacity);
    context.fillRect(toX(start), top, Math.max(0.5, toX(end) - toX(start)), thickness);
    context.globalAlpha = 1;
  };
  const drawText = (text, colour, align, x, y) => {
    context.fillStyle = colours.get(colour);
    context.textAlign = align;
    context.fillText(text, x, y);
  };

  const step =
    AXIS_STEPS.get(formatDuration).find(
      (micros) => (plotWidth * micros) / 1000 / (to - from) >= 80,
    ) / 1000;
  for (let millis = Math.ceil(from / step) * step; millis <= to; millis += step) {
    fillInterval({start: millis, end: millis, colour: 'line'}, 0, height - 18);
    drawText(formatDuration(millis * 1000), 'muted', 'center', toX(millis), height - 8);
  }

  const boxes = [];
  let top = 0;
  for (const band of bands) {
    const bandHeight = getBandHeight(band) - 6;
    const laneSpacing = bandHeight / band.lanes.length;
    const hasFindings = getHostFindings(band.host).length > 0;
    const name = band.host.length > 16 ? `${band.host.slice(0, 15)}…` : band.host;
    drawText(
      hasFindings ? `▲ ${name}` : name,
      hasFindings ? 'critical' : 'text',
      'left',
      0,
      top + 3 + bandHeight / 2,
    );
    band.unlistedSpans.forEach(({start, end}) =>
      fillInterval({start, end, colour: 'line'}, top + 3, bandHeight),
    );
    band.lanes.forEach((lane, i) =>
      lane.forEach((attempt) => {
        const y = top + 3 + i * laneSpacing;
        const [left, right] = [toX(attempt.start), toX(attempt.end)];
        colouring
          .getIntervals(attempt)
          .forEach((interval) =>
            fillInterval(interval, y, laneSpacing > 3 ? laneSpacing - 1 : laneSpacing),
          );
        if (right - left > 4) {
          context.clearRect(right - 1, y, 1, laneSpacing);
        }
        boxes.push({attempt, left, right, top: y, bottom: y + laneSpacing});
      }),
    );
    top += getBandHeight(band);
    fillInterval({start: from, end: to, colour: 'line'}, top, 1);
  }
  context.font = 'bold 12px system-ui, sans-serif';
  context.lineWidth = 3;
  context.strokeStyle = colours.get('card');
  context.textAlign = 'center';
  for (const {attempt, right, top: y, bottom} of boxes) {
    if (OUTCOME_MARKS[attempt.outcome] && attempt.end <= to) {
      context.strokeText(OUTCOME_MARKS[attempt.outcome], right, (y + bottom) / 2);
      drawText(OUTCOME_MARKS[attempt.outcome], 'critical', 'center', right, (y + bottom) / 2);
    }
  }
  return boxes;
}
