function createSeverityBadge(severity) {
  const mark = {critical: '▲', warning: '◆', info: '●'}[severity];
  return h(`span.severity.${severity}`, `${mark} ${severity}`);
}

/** Shows a row of FindingSchemas.FINDING_CARD. Its evidence is collapsed unless `isOpen`. */
function createFindingCard(finding, link, isOpen = false) {
  const {id, severity, summary, explanation, remedy, lost} = finding;
  return h(
    `article.card.finding.${severity}`,
    h(
      'div.finding-head',
      createSeverityBadge(severity),
      h('h2', id),
      lost > 0 && h('span.muted', `about ${formatDuration(lost)} lost`),
      link,
    ),
    h('p.verdict', formatCodeSpans(summary)),
    remedy && h('p.remedy', h('b', 'Remedy'), h('span', formatCodeSpans(remedy))),
    h(
      'details',
      {open: isOpen},
      h('summary', 'Evidence'),
      h('p.muted', formatCodeSpans(explanation)),
      h(
        'div.evidence',
        createEvidenceTable(finding),
        createCallTreeTable(finding.callTree, finding.baseline),
      ),
    ),
  );
}

function createEvidenceTable({evidence, settings, baseline}) {
  const rows = [
    ...evidence.map((entry) => [entry.label, entry.value, entry.baseline]),
    ...settings.map((entry) => [
      [
        h('code', entry.name),
        !entry.suspect && h('span.muted', ' (differs; no effect was measured)'),
      ],
      entry.value,
      entry.baseline,
    ]),
  ];
  const hasBaseline = rows.some((row) => row[2]);
  return (
    rows.length > 0 &&
    h(
      'table.data',
      h('tr', h('th', 'Metric'), h('th.value', 'Measured'), hasBaseline && h('th.value', baseline)),
      rows.map(([label, value, baselineValue]) =>
        h(
          'tr',
          h('td', label),
          h('td.value', h('b', value)),
          hasBaseline && h('td.value', baselineValue),
        ),
      ),
    )
  );
}

/** Shows the `lines` of FindingSchemas.toTable. `baseline` names what they are compared with. */
function createCallTreeTable(lines, baseline = '') {
  const hasBaseline = lines.some((line) => line.baseline);
  return (
    lines.length > 0 &&
    h(
      'table.data.call-tree',
      h(
        'tr',
        h('th', 'Callers, then callees'),
        h('th.number', hasBaseline ? 'Measured' : 'With callees'),
        h('th.number', hasBaseline ? baseline : 'Fraction'),
      ),
      lines.map((line) =>
        h(
          'tr',
          createCallCell(line),
          h('td.number', h('span.muted', `${line.metric} `), h('b', line.amount)),
          h('td.number', hasBaseline ? line.baseline : formatPercent(line.fraction)),
        ),
      ),
    )
  );
}

/** Shows a frame as class, method and package. In a narrow cell the method is clipped last. */
function createCallCell({frame, level, startsBranch, followsOmittedFrames}) {
  const name = removePackage(frame);
  const methodStart = Math.max(0, name.lastIndexOf('.'));
  return h(
    'td',
    h(
      'div.call',
      {title: frame, style: {'--level': level}},
      h('span.branch-mark', startsBranch && '+'),
      followsOmittedFrames && h('span.omission-mark', '…'),
      h('code.call-class', name.slice(0, methodStart)),
      h('code.call-method', name.slice(methodStart)),
      h('code.call-package', frame.slice(0, Math.max(0, frame.length - name.length - 1))),
    ),
  );
}
