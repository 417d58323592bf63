// A word's rated and predicted profile. lookup.py describes the data.

const MISSING = 65535;
const MAX_MATCHES = 8;
const MAX_ATTRIBUTES = 100;

function unpack(matrix, row) {
  matrix.bytes ??= atob(matrix.codes);
  return matrix.low.map((low, column) => {
    const at = 2 * (row * matrix.low.length + column);
    const code = matrix.bytes.charCodeAt(at) + 256 * matrix.bytes.charCodeAt(at + 1);
    return code === MISSING ? null : low + matrix.step[column] * code;
  });
}

function profileRow(data, column, rated, predicted) {
  const low = data.rated.low[column];
  const span = data.rated.step[column] * (MISSING - 1) || 1;
  const digits = Math.min(20, Math.max(0, 3 - Math.ceil(Math.log10(span))));
  const mark = (className, side, value) => {
    const share = Math.min(1, Math.max(0, (value - low) / span));
    return value === null ? "" : element("span", { className, style: `${side}: ${100 * share}%` });
  };
  const marks = [mark("bar", "width", rated), mark("dot", "left", predicted)];
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, data.attributes[column]),
    element("td", { className: "plot" }, element("div", { className: "track" }, ...marks)),
    element("td", { className: "number" }, fixed(rated, digits)),
    element("td", { className: "number" }, fixed(predicted, digits)),
  );
}

function buildLookup(container) {
  const data = embedded(container);
  const keys = data.words.map(folded);
  const unscored = new Set(data.unscored.map(folded));
  const [input, choice, matches, status, table] = [
    "input", "select", ".matches", "[role=status]", "table",
  ].map((selector) => container.querySelector(selector));
  let chosen;

  function show(row) {
    chosen = row;
    table.hidden = row === undefined;
    for (const button of matches.children) button.ariaPressed = Number(button.value) === row;
    if (table.hidden) return;

    const condition = data.conditions[choice.selectedIndex];
    const [rated, predicted] = [unpack(data.rated, row), unpack(condition.predicted, row)];
    const [rho] = unpack(condition.rho, row);
    const entry = data.entries[condition.space][row];
    const columns = [...rated.keys()];
    const many = columns.length > MAX_ATTRIBUTES;
    if (many) {
      const height = (column) => Math.max(rated[column], predicted[column]);
      columns.sort((a, b) => height(b) - height(a)).splice(MAX_ATTRIBUTES);
    }
    status.replaceChildren(
      element("strong", {}, data.words[row]),
      `: ρ = ${fixed(rho, 2)} across attributes.`,
      entry === undefined ? "" : ` It uses the vector of “${entry}”.`,
      many ? ` These are its ${MAX_ATTRIBUTES} highest attributes.` : "",
    );
    table.tBodies[0].replaceChildren(
      ...columns.map((column) => {
        const line = profileRow(data, column, rated[column], predicted[column]);
        const startsDomain = !many && data.domains?.[column] !== data.domains?.[column - 1];
        line.classList.toggle("first", startsDomain);
        return line;
      }),
    );
  }

  function search() {
    const query = folded(input.value);
    const tests = [
      (row) => data.words[row] === input.value,
      (row) => keys[row] === query,
      (row) => keys[row].startsWith(query),
      (row) => keys[row].includes(query),
    ];
    const rows = [...keys.keys()];
    const found = [...new Set(tests.flatMap((test) => rows.filter(test).slice(0, MAX_MATCHES)))];
    const offer = (row) =>
      element("button", { type: "button", value: row, onclick: () => show(row) }, data.words[row]);
    matches.replaceChildren(...found.slice(0, MAX_MATCHES).map(offer));
    const lacksVector = unscored.has(query) && !keys.includes(query);
    status.textContent = lacksVector
      ? `“${input.value}” is rated, but was left out because a space has no vector for it.`
      : `No word on this page matches “${input.value}”.`;
    show(lacksVector ? undefined : found[0]);
  }

  input.oninput = search;
  choice.onchange = () => show(chosen);
  search();
}

document.querySelectorAll(".lookup").forEach(buildLookup);
