// The run's tables, as the page carries them: CSV, compressed.

export const page = JSON.parse(document.getElementById("explorer-data").textContent);

export async function csvText(name) {
  if (!(name in page.tables)) return "";
  const bytes = Uint8Array.from(atob(page.tables[name]), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).text();
}

function parse(text) {
  const lines = [[]];
  for (const [, quoted, bare, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))([,\n])/gy)) {
    lines.at(-1).push((bare ?? quoted.replaceAll('""', '"')).replace(/^'(?=[=+\-@\t\r])/, ""));
    if (end === "\n") lines.push([]);
  }
  return lines.slice(0, -1);
}

// Every value stays a string, so that a download has the digits of the file.
export async function read(name) {
  const [columns = [], ...lines] = parse(await csvText(name));
  const named = (line) => Object.fromEntries(columns.map((column, place) => [column, line[place]]));
  return { columns, rows: lines.map(named) };
}

export function toNumber(text) {
  return text === "" ? Number.NaN : Number(text.replace("inf", "Infinity"));
}

// Text that a spreadsheet would run as a formula gets an apostrophe in front.
function field(text) {
  const risky = /^[=+\-@\t\r]/.test(text) && Number.isNaN(toNumber(text));
  const safe = risky ? `'${text}` : text;
  return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

export function toCsv(lines) {
  return lines.map((line) => `${line.map(field).join(",")}\n`).join("");
}

export function download(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv;charset=utf-8" }));
  link.download = `${name}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
