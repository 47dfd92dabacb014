const INITIAL_ROW_COUNT = 50;
const ROWS_PER_CLICK = 500;

/**
 * Creates a sortable table that shows `initialRowCount` rows, and more on request. The parameter
 * named `id` holds the sort order; the default is the order of `rows`.
 *
 * A column has a `label` and a sort key `value(row)`. It is numeric if it has `format(value)`.
 * `cell(row)` overrides the content, `hint` is the header's tooltip, and an `optional` column is
 * omitted if no row has a value in it.
 */
function createTable(id, allColumns, rows, initialRowCount = INITIAL_ROW_COUNT) {
  const columns = allColumns.filter(
    (column) => column && (!column.optional || rows.some((row) => column.value(row))),
  );
  const isDescending = getParam(id).startsWith('-');
  const sortedBy = columns.find((column) => column.label === getParam(id).replace(/^-/, ''));
  const sorted = sortedBy ? sortRows(rows, sortedBy, isDescending) : rows;

  const createHeader = (column, index) => {
    const nextDescending = column === sortedBy ? !isDescending : Boolean(column.format);
    return h(
      column.format ? 'th.number' : 'th',
      {
        'scope': 'col',
        'title': column.hint,
        'aria-sort': column === sortedBy && (isDescending ? 'descending' : 'ascending'),
      },
      h(
        'button',
        {
          id: `${id}-${index}`,
          onclick: () => navigate({[id]: (nextDescending ? '-' : '') + column.label}),
        },
        column.label,
      ),
    );
  };
  const createCell = (column, row) =>
    h(
      column.format ? 'td.number' : 'td',
      column.cell ? column.cell(row) : (column.format ?? String)(column.value(row)),
    );

  const body = h('tbody');
  const moreButton = h('button.more', {onclick: () => showMore(ROWS_PER_CLICK)});
  const showMore = (rowCount) => {
    const from = body.childElementCount;
    for (const row of sorted.slice(from, from + rowCount)) {
      body.append(
        h(
          'tr',
          columns.map((column) => createCell(column, row)),
        ),
      );
    }
    moreButton.hidden = body.childElementCount === sorted.length;
    setChildren(
      moreButton,
      `Show more (${formatCount(body.childElementCount)} of ${formatCount(sorted.length)} shown)`,
    );
  };
  showMore(initialRowCount);
  return h(
    'div',
    h(
      'div.scroll',
      h('table.data', {id: `${id}-table`}, h('thead', h('tr', columns.map(createHeader))), body),
    ),
    moreButton,
  );
}

/** Rows without a finite value are last in both directions. */
function sortRows(rows, column, isDescending) {
  const sign = isDescending ? -1 : 1;
  const compare = column.format
    ? (a, b) => Number.isFinite(b) - Number.isFinite(a) || sign * (a - b)
    : (a, b) => sign * compareNaturally(a, b);
  return rows
    .map((row) => [column.value(row), row])
    .sort((a, b) => compare(a[0], b[0]))
    .map((pair) => pair[1]);
}

/** Creates a numeric column for the property `member` of each row. */
function createNumberColumn(label, member, format, options = {}) {
  return {label, value: (row) => row[member], format, ...options};
}

/** Creates a toolbar and a table that the search box filters by `getSearchText(row)`. */
function createSearchableTable(id, columns, rows, getSearchText, ...controls) {
  return createSearchableTables(columns, [{id, rows}], getSearchText, ...controls);
}

/**
 * Does the same for `tables` {id, title, rows, initialRowCount}, and hides those without a match.
 */
function createSearchableTables(columns, tables, getSearchText, ...controls) {
  const results = h('div');
  const update = () => {
    const matches = createSearchFilter();
    const elements = tables.flatMap(({id, title, rows, initialRowCount}) => {
      const matching = rows.filter((row) => matches(getSearchText(row)));
      return matching.length > 0
        ? [title && h('h3', title), createTable(id, columns, matching, initialRowCount)]
        : [];
    });
    setChildren(results, elements.length > 0 ? elements : createEmptyState('Nothing matches.'));
  };
  update();
  return [createToolbar(controls, createSearchBox('Search', update)), results];
}
