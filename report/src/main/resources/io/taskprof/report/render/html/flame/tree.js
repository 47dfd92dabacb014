// Converts the stacks of FlameGraphData.java to call trees and lists of methods.
// A `selection` is an array of {slice, scale, isBaseline}.

const USER = {metric: 'user', label: 'user', colour: 'user'};
const SYSTEM = {metric: 'system', label: 'system', colour: 'system'};
const LOCKS = {metric: 'lockWait', label: 'locks', colour: 'lock'};
const WAITS = [
  {metric: 'runQueue', label: 'run queue', colour: 'queue'},
  {metric: 'ioWait', label: 'I/O', colour: 'io'},
  LOCKS,
  {metric: 'gcPause', label: 'GC pauses', colour: 'gc'},
  {metric: 'park', label: 'parked', colour: 'other'},
  {metric: 'unknownWait', label: 'unknown cause', colour: 'idle'},
];

/** The kinds of flame graph: the kind of their slices, and the metrics that divide each frame. */
const STACK_KINDS = [
  {id: 'cpu', label: 'CPU', slices: 'cpu', parts: [USER, SYSTEM], format: formatDuration},
  {id: 'system', label: 'System CPU', slices: 'cpu', parts: [SYSTEM], format: formatDuration},
  {id: 'wait', label: 'Waiting', slices: 'wait', format: formatDuration, parts: WAITS},
  {
    id: 'alloc',
    label: 'Allocation',
    slices: 'alloc',
    format: formatBytes,
    endsInClass: true,
    parts: [{metric: 'allocated', label: 'allocated', colour: 'jit'}],
  },
  {
    id: 'lock',
    label: 'Locks',
    slices: 'lock',
    parts: [LOCKS],
    format: formatDuration,
    endsInClass: true,
  },
];

function getSelectedStackKind() {
  return STACK_KINDS.find(({id}) => id === getParam('kind')) ?? STACK_KINDS[0];
}

function createStackKindControl() {
  return createSegmentedControl(
    'kind',
    STACK_KINDS.map(({id, label}) => [id, label]),
    {zoom: ''},
  );
}

/** Returns whether `selection` has a non-zero amount outside the baseline. */
function hasAmounts(selection) {
  return selection.some(
    ({slice, scale = 1, isBaseline}) => !isBaseline && scale > 0 && slice.amounts.some(Boolean),
  );
}

function getSlices(kind) {
  return data.stacks.slices.filter(
    (slice) => slice.kind === kind.slices && kind.parts.some(({metric}) => metric === slice.metric),
  );
}

function getFrameName(frame) {
  return frame < 0 ? 'all' : data.stacks.frames[frame];
}

/** Returns whether `frame` is a synthetic label, such as [unsampled]. */
function isLabel(frame) {
  return /^\[.*\]$/.test(getFrameName(frame));
}

function isJobFrame(frame) {
  return data.stacks.isJobFrame[frame] === 1;
}

/** Calls `visit(frames, amounts)` once for each distinct stack, with its frames root first. */
function forEachStack(selection, kind, visit) {
  const byNode = new Map();
  for (const {slice, scale = 1, isBaseline} of selection) {
    const part = kind.parts.findIndex(({metric}) => metric === slice.metric);
    slice.nodes.forEach((node, i) => {
      if (!byNode.has(node)) {
        byNode.set(node, createAmounts(kind));
      }
      const amounts = byNode.get(node);
      const amount = slice.amounts[i] * scale;
      if (isBaseline) {
        amounts.baseline += amount;
      } else {
        amounts.total += amount;
        amounts.parts[part] += amount;
      }
    });
  }
  const {parentByNode, frameByNode} = data.stacks;
  for (const [node, amounts] of byNode) {
    const frames = [];
    for (let nodeId = node; nodeId >= 0; nodeId = parentByNode[nodeId]) {
      frames.push(frameByNode[nodeId]);
    }
    visit(frames.reverse(), amounts);
  }
}

function createAmounts(kind) {
  return {total: 0, baseline: 0, parts: kind.parts.map(() => 0)};
}

function addAmounts(target, {total, baseline, parts}) {
  target.total += total;
  target.baseline += baseline;
  parts.forEach((amount, i) => (target.parts[i] += amount));
}

/**
 * Keeps the job's frames and their direct callees. A stack without any gets a label as its root.
 */
function foldEngineFrames(frames, kind) {
  const kept = frames.filter(
    (frame, i) =>
      isJobFrame(frame) ||
      isJobFrame(frames[i - 1]) ||
      (i === frames.length - 1 && (kind.endsInClass || isLabel(frame))) ||
      (i === 0 && isLabel(frame)),
  );
  return kept.length > 0 && (isJobFrame(kept[0]) || isLabel(kept[0]))
    ? kept
    : [data.stacks.foldedFrame, ...kept];
}

/** Returns the root of a tree of {frame, parent, children, total, baseline, parts}. */
function buildCallTree(selection, kind, {inverted, folded}) {
  const createNode = (frame, parent) => ({
    frame,
    parent,
    children: new Map(),
    ...createAmounts(kind),
  });
  const root = createNode(-1, null);
  forEachStack(selection, kind, (allFrames, amounts) => {
    const frames = folded ? foldEngineFrames(allFrames, kind) : allFrames;
    let node = root;
    addAmounts(node, amounts);
    for (const frame of inverted ? frames.reverse() : frames) {
      if (!node.children.has(frame)) {
        node.children.set(frame, createNode(frame, node));
      }
      node = node.children.get(frame);
      addAmounts(node, amounts);
    }
  });
  return root;
}

/** Returns {frame, name, self, all} for each method: its amounts without and with callees. */
function sumByMethod(selection, kind, {folded}) {
  const methods = new Map();
  forEachStack(selection, kind, (allFrames, amounts) => {
    const frames = folded ? foldEngineFrames(allFrames, kind) : allFrames;
    for (const frame of new Set(frames)) {
      if (!methods.has(frame)) {
        methods.set(frame, {
          frame,
          name: getFrameName(frame),
          self: createAmounts(kind),
          all: createAmounts(kind),
        });
      }
      addAmounts(methods.get(frame).all, amounts);
    }
    addAmounts(methods.get(frames[frames.length - 1]).self, amounts);
  });
  return [...methods.values()].sort((a, b) => b.self.total - a.self.total);
}

/** Returns `amounts` by metric, as createBar takes them. */
function getParts(amounts, kind) {
  return kind.parts.map((part, i) => ({...part, value: amounts.parts[i]}));
}
