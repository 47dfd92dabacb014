function renderThreadsView() {
  if (data.threads.length === 0) {
    return createCard('Threads', null, createEmptyState('No threads were recorded.'));
  }
  const isHost = createParamFilter('host');
  const isKind = createParamFilter('kind');
  const rows = data.threads.filter((row) => isHost(row.host) && isKind(row.group));
  const kinds = [...new Set(data.threads.map((row) => row.group))];
  const optional = true;
  const columns = [
    {
      label: 'Thread',
      value: (row) => row.name,
      cell: (row) => h('div.thread', {title: row.name}, row.name),
    },
    {label: 'Kind', value: (row) => row.group},
    data.hosts.length > 1 && {
      label: 'Host',
      value: (row) => row.host,
      cell: (row) => createHostName(row.host),
    },
    createNumberColumn('Threads', 'count', formatCount),
    ...createCpuColumns(rows),
    createNumberColumn('Switches', 'voluntarySwitches', formatCount, {
      optional,
      hint: 'Voluntary context switches: how often it blocked',
    }),
    createNumberColumn('Minor faults', 'minorFaults', formatCount, {optional}),
    createNumberColumn('Reads', 'readCalls', formatCount, {optional}),
    {
      label: 'Per read',
      value: (row) => row.readBytes / row.readCalls,
      format: formatBytes,
      optional,
    },
    createNumberColumn('Writes', 'writeCalls', formatCount, {optional}),
    {
      label: 'Per write',
      value: (row) => row.writtenBytes / row.writeCalls,
      format: formatBytes,
      optional,
    },
    createNumberColumn('Allocated', 'allocatedBytes', formatBytes, {optional}),
  ];
  return createCard(
    'Threads',
    'On each host, threads whose names differ only in numbers are summed.',
    createSearchableTable(
      'threads',
      columns,
      rows,
      (row) => row.name,
      createHostSelect(),
      createSelect(
        'kind',
        'Kind',
        kinds.map((kind) => [kind, kind]),
      ),
    ),
  );
}
