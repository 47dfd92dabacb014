const FRAME_HEIGHT = 19;
const MAX_BOXES = 3000;
const MIN_BOX_FRACTION = 0.0015;

/**
 * Creates a top-down flame graph with its controls. With `sides`, the names [shown, baseline], it
 * is differential: widths are those of the shown side, and colours show the difference. It reads
 * the parameters invert, fold, zoom and q.
 */
function createFlameGraph(selection, kind, sides) {
  const root = buildCallTree(selection, kind, {
    inverted: getParam('invert'),
    folded: getParam('fold'),
  });
  const zoomed = getParam('zoom')
    .split('.')
    .filter(Boolean)
    .reduce((node, frame) => node.children.get(Number(frame)) ?? node, root);
  const boxes = layOutBoxes(zoomed);
  const matchSummary = h('span.matched', {'aria-live': 'polite'});
  const graph = h('div.flame', {
    role: 'group',
    style: {height: `${(findMax(boxes, (box) => box.depth) + 1) * FRAME_HEIGHT}px`},
    onmouseleave: () => showTooltip(null),
    onfocusout: () => showTooltip(null),
  });
  for (const box of boxes) {
    box.createTooltip = () => createFrameTooltip(box.node, root, kind, sides);
    box.element = h(
      `button.frame.${box.node.total > zoomed.total ? 'ancestor' : ''}`,
      {
        id: box.node === zoomed && 'zoomed',
        tabindex: box.node === zoomed ? 0 : -1,
        style: {
          left: `${100 * box.left}%`,
          width: `${100 * box.width}%`,
          top: `${box.depth * FRAME_HEIGHT}px`,
          background: sides
            ? getDifferenceBackground(box.node)
            : getMetricBackground(box.node, kind),
        },
        onclick: () => zoomTo(box.node),
        onmousemove: (event) => showTooltip(box.createTooltip(), event.clientX, event.clientY),
        onkeydown: (event) => handleFrameKey(event, box, boxes),
      },
      box.width > 0.02 && removePackage(getFrameName(box.node.frame)),
    );
    graph.append(box.element);
  }

  const highlight = () => {
    const isMatch = createSearchFilter();
    const matches = (node) => node.frame >= 0 && isMatch(getFrameName(node.frame));
    const isSearching = getParam('q') !== '';
    graph.classList.toggle('searching', isSearching);
    boxes.forEach(({element, node}) =>
      element.classList.toggle('match', isSearching && matches(node)),
    );
    const amount = isSearching ? sumMatchingFrames(root, matches) : 0;
    setChildren(
      matchSummary,
      isSearching && `Matched ${kind.format(amount)} (${formatPercent(amount / root.total)})`,
    );
  };
  highlight();

  return h(
    'section.card',
    createToolbar(
      createCheckbox('invert', 'Inverted', {zoom: ''}),
      createCheckbox('fold', 'Fold engine frames', {zoom: ''}),
      zoomed !== root && createParamLink({id: 'unzoom'}, {zoom: ''}, 'Reset zoom'),
      matchSummary,
      createSearchBox('Find frames', highlight),
    ),
    h(
      'div.flame-key',
      sides ? createDifferenceLegend(root, kind, sides) : createMetricLegend(root, kind),
    ),
    graph,
  );
}

/** Returns {node, depth, left, width} for `zoomed`, its ancestors and its widest descendants. */
function layOutBoxes(zoomed) {
  const ancestors = [];
  for (let node = zoomed; node; node = node.parent) {
    ancestors.unshift(node);
  }
  for (let minFraction = MIN_BOX_FRACTION; ; minFraction *= 2) {
    const boxes = ancestors.map((node, depth) => ({node, depth, left: 0, width: 1}));
    for (let i = ancestors.length - 1; i < boxes.length; i++) {
      let left = boxes[i].left;
      for (const node of [...boxes[i].node.children.values()].sort((a, b) => b.total - a.total)) {
        const width = node.total / zoomed.total;
        if (width >= minFraction) {
          boxes.push({node, depth: boxes[i].depth + 1, left, width});
        }
        left += width;
      }
    }
    if (boxes.length - ancestors.length <= MAX_BOXES) {
      return boxes;
    }
  }
}

function zoomTo(target) {
  const path = [];
  for (let node = target; node.parent; node = node.parent) {
    path.unshift(node.frame);
  }
  // The next rendering restores the focus by id, so it moves to the newly zoomed frame.
  document.getElementById('zoomed').focus({preventScroll: true});
  navigate({zoom: path.join('.')});
}

function handleFrameKey(event, current, boxes) {
  const row = boxes.filter((box) => box.depth === current.depth);
  const target = {
    ArrowUp: boxes.find((box) => box.node === current.node.parent),
    ArrowDown: boxes.find((box) => box.node.parent === current.node),
    ArrowLeft: row[row.indexOf(current) - 1],
    ArrowRight: row[row.indexOf(current) + 1],
  }[event.key];
  if (event.key === 'Escape') {
    zoomTo(boxes[0].node);
  } else if (target) {
    event.preventDefault();
    target.element.focus();
    const {left, top} = target.element.getBoundingClientRect();
    showTooltip(target.createTooltip(), left, top + 4);
  }
}

/** Sums the nodes that `matches` accepts, and counts nested matches once. */
function sumMatchingFrames(root, matches) {
  let amount = 0;
  const pending = [root];
  while (pending.length > 0) {
    const node = pending.pop();
    if (matches(node)) {
      amount += node.total;
    } else {
      node.children.forEach((child) => pending.push(child));
    }
  }
  return amount;
}

function mixColour(colour, strength) {
  return `color-mix(in srgb, var(--${colour}) ${strength}, var(--card))`;
}

/** Returns one band per metric: saturated for the job's code, and pale for other code. */
function getMetricBackground(node, kind) {
  const strength = isJobFrame(node.frame) ? 'var(--job-tint)' : 'var(--engine-tint)';
  let end = 0;
  const bands = getParts(node, kind)
    .filter((part) => part.value > 0)
    .map(
      ({colour, value}) =>
        `${mixColour(colour, strength)} ${end}% ${(end += (100 * value) / node.total)}%`,
    );
  const hatching = isLabel(node.frame) && node.children.size === 0 ? 'var(--hatching), ' : '';
  return `${hatching}linear-gradient(to right, ${bands.join(', ')})`;
}

function getDifferenceBackground({total, baseline}) {
  const change = (total - baseline) / Math.max(total, baseline);
  const strength = `calc(var(--job-tint) * ${Math.abs(change).toFixed(2)})`;
  return `color-mix(in srgb, var(--${change > 0 ? 'worse' : 'better'}) ${strength}, var(--neutral))`;
}

function createMetricLegend(root, kind) {
  return [
    createLegend(
      getParts(root, kind)
        .filter((part) => part.value > 0)
        .map(({label, colour, value}) => ({
          colour,
          label: `${label} ${kind.format(value)} (${formatPercent(value / root.total)})`,
        })),
    ),
    h('span', "Saturated colours mark the job's code. Click a frame to zoom."),
  ];
}

function createDifferenceLegend(root, kind, [shown, baseline]) {
  return [
    createLegend([
      {colour: 'worse', label: `more than ${baseline}`},
      {colour: 'neutral', label: 'equal'},
      {colour: 'better', label: 'less'},
    ]),
    h(
      'span',
      `For the same work, ${shown}: ${kind.format(root.total)}; ` +
        `${baseline}: ${kind.format(root.baseline)}`,
    ),
  ];
}

function createFrameTooltip(node, root, kind, sides) {
  const self = node.total - sum([...node.children.values()], (child) => child.total);
  const formatWithPercent = (amount) =>
    `${kind.format(amount)} (${formatPercent(amount / root.total)})`;
  return [
    createMethodName(getFrameName(node.frame)),
    createPropertyList(
      sides
        ? [
            [sides[0], formatWithPercent(node.total)],
            [sides[1], kind.format(node.baseline)],
            ['difference', withSign(kind.format)(node.total - node.baseline)],
          ]
        : [
            ['total', formatWithPercent(node.total)],
            ...getParts(node, kind).map(({label, colour, value}) => [
              [createSwatch(colour), label],
              kind.parts.length > 1 && value > 0 && kind.format(value),
            ]),
            ['self', self >= 1 && !getParam('invert') && formatWithPercent(self)],
          ],
    ),
  ];
}

/** Lists the methods by the difference in self amount, including those only in the baseline. */
function createDifferenceTable(selection, kind, [shown, baseline]) {
  const getDifference = (method) => method.self.total - method.self.baseline;
  const methods = sumByMethod(selection, kind, {folded: getParam('fold')})
    .filter((method) => Math.abs(getDifference(method)) >= 1)
    .sort((a, b) => Math.abs(getDifference(b)) - Math.abs(getDifference(a)));
  return createCard(
    'Largest differences',
    'By innermost frame, for the same work.',
    createTable(
      'differences',
      [
        {label: 'Method', value: (row) => row.name, cell: (row) => createMethodName(row.name)},
        {label: shown, value: (row) => row.self.total, format: kind.format},
        {label: baseline, value: (row) => row.self.baseline, format: kind.format},
        {
          label: 'Difference',
          value: getDifference,
          format: kind.format,
          cell: (row) =>
            h(
              getDifference(row) > 0 ? 'span.worse' : 'span.better',
              withSign(kind.format)(getDifference(row)),
            ),
        },
      ],
      methods,
      5,
    ),
  );
}
