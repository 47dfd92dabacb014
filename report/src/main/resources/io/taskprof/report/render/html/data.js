/**
 * The page's data, as JsonWriter.writePageData encoded it. Each table becomes an array of objects.
 * Durations are in microseconds unless their key names another unit. Absent values are null.
 */
const data = (function decode(value) {
  if (!value || typeof value !== 'object' || Array.isArray(value)) {
    return Array.isArray(value) && typeof value[0] === 'object' ? value.map(decode) : value;
  }
  if (value.keys && value.isText) {
    const {keys, isText, dictionary, rows} = value;
    return rows.map((row) =>
      Object.fromEntries(
        keys.map((key, i) => [key, isText[i] ? dictionary[row[i]] : decode(row[i])]),
      ),
    );
  }
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, decode(member)]));
})(JSON.parse(document.getElementById('data').textContent));
