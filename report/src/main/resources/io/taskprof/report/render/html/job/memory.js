/** By the names in MemoryPart.java. They add up to the resident memory. */
const RESIDENT_PARTS = [
  {member: 'RESIDENT_HEAP', label: 'resident heap', colour: 'io'},
  {member: 'METASPACE', label: 'metaspace', colour: 'queue'},
  {member: 'DIRECT', label: 'direct buffers', colour: 'system'},
  {member: 'OTHER_NATIVE', label: 'other native memory', colour: 'jit'},
  {member: 'CHILDREN', label: 'child processes', colour: 'lock'},
];

/** The limit that an OutOfMemoryError reports, by the part that reached it. */
const PART_LIMITS = {
  LIVE_HEAP: 'maximum heap',
  DIRECT: 'direct memory limit',
  METASPACE: 'metaspace limit',
};

/** Charts the parts of one container's memory, from MemoryCharts.java, against its limits. */
function createContainerMemoryCard() {
  const chart = data.memory.find(({jvm}) => jvm === getParam('jvm')) ?? data.memory[0];
  if (!chart) {
    return null;
  }
  const getBytes = (member) => chart[member].map((kilobytes) => kilobytes * 1024);
  const createLimit = (label, colour, mb) => ({
    label,
    colour,
    dashed: true,
    values: chart.millis.map(() => mb * MEGABYTE),
  });
  // A part with a limit of its own starts at the axis, so that the two can be compared.
  const isLimited = ({member}) => chart.partLimitMb > 0 && member === chart.failedPart;
  const parts = [
    ...RESIDENT_PARTS.filter(isLimited),
    ...RESIDENT_PARTS.filter((part) => !isLimited(part)),
  ];
  const series = [
    ...parts.map((part) => ({...part, stacked: true, values: getBytes(part.member)})),
    !parts.some(isLimited) && {label: 'live heap', colour: 'gc', values: getBytes('LIVE_HEAP')},
    createLimit(PART_LIMITS[chart.failedPart], 'text', chart.partLimitMb),
    createLimit('container limit', 'critical', chart.limitMb),
  ].filter((line) => line && line.values.some((value) => value > 0));
  const describe = (row) => `${row.name} on ${row.host}${row.failedPart ? ' (out of memory)' : ''}`;
  const options = data.memory.map((row) => [row.jvm, describe(row)]);
  return createCard(
    'Memory of one container',
    `${describe(chart)}. The areas add up to the resident memory of its processes.`,
    options.length > 1 &&
      createToolbar(createSelect('jvm', 'Container', options, {}, 'nearest to its limit')),
    createChart({
      x: {values: chart.millis.map((millis) => millis * 1000), format: formatDuration},
      series,
      format: formatBytes,
      height: 220,
    }),
  );
}
