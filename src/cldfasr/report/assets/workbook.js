// A workbook of one sheet. Its text cells are marked as text, so that none is read as a formula.

// XML has no way to write control characters.
const printable = (text) => text.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");

const CRC_TABLE = range(256).map((byte) =>
  range(8).reduce((crc) => (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0), byte),
);
const crc32 = (bytes) =>
  ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8), -1);
const int16 = (number) => [number & 255, (number >>> 8) & 255];
const int32 = (number) => [...int16(number), ...int16(number >>> 16)];

// Without compression. `files` has the text for each path.
function zipped(files) {
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const file of Object.entries(files)) {
    const [name, bytes] = file.map((text) => new TextEncoder().encode(text));
    const facts = [
      [20, 0, 0, 0, 33].map(int16), // version, flags, method, time and date
      [crc32(bytes), bytes.length, bytes.length].map(int32),
      [name.length, 0].map(int16),
    ];
    const header = [int32(0x04034b50), facts, [...name]].flat(3);
    directory.push(...[int32(0x02014b50), int16(20), facts, Array(10).fill(0)].flat(3));
    directory.push(...int32(offset), ...name);
    entries.push(new Uint8Array(header), bytes);
    offset += header.length + bytes.length;
  }
  const count = Object.keys(files).length;
  const end = [
    int32(0x06054b50),
    [0, 0, count, count].map(int16),
    [directory.length, offset].map(int32),
  ];
  return new Blob([...entries, new Uint8Array([...directory, ...end.flat(2), ...int16(0)])]);
}

function workbookCell(value) {
  if (value === null || value === "") return "<c/>";
  if (typeof value === "number") return `<c><v>${value}</v></c>`;
  const text = printable(value)
    .replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_") // This is how the format writes any character.
    .replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return `<c t="inlineStr" s="1"><is><t xml:space="preserve">${text}</t></is></c>`;
}

function workbook(rows) {
  const SCHEMAS = "http://schemas.openxmlformats.org";
  const SHEET = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
  const RELATION = `${SCHEMAS}/officeDocument/2006/relationships`;
  const relations = (targets) =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${Object.entries(targets)
      .map(
        ([type, path]) =>
          `<Relationship Id="${type}" Type="${RELATION}/${type}" Target="${path}"/>`,
      )
      .join("")}</Relationships>`;
  const part = (name, type) =>
    `<Override PartName="/xl/${name}.xml"
      ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
  const lines = rows.map((row) => `<row>${row.map(workbookCell).join("")}</row>`);
  return zipped({
    "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">
      <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
      ${part("workbook", "sheet.main")}${part("sheet", "worksheet")}${part("styles", "styles")}</Types>`,
    "_rels/.rels": relations({ officeDocument: "xl/workbook.xml" }),
    "xl/_rels/workbook.xml.rels": relations({ worksheet: "sheet.xml", styles: "styles.xml" }),
    "xl/workbook.xml": `<workbook ${SHEET} xmlns:r="${RELATION}">
      <sheets><sheet name="Table" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
    "xl/styles.xml": `<styleSheet ${SHEET}>
      <fonts><font><sz val="11"/><name val="Calibri"/></font></fonts>
      <fills><fill><patternFill patternType="none"/></fill></fills><borders><border/></borders>
      <cellStyleXfs><xf/></cellStyleXfs>
      <cellXfs><xf/><xf numFmtId="49" applyNumberFormat="1"/></cellXfs>
      <cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
    "xl/sheet.xml": `<worksheet ${SHEET}><sheetFormatPr defaultColWidth="18" defaultRowHeight="15"/>
      <sheetData>${lines.join("")}</sheetData></worksheet>`,
  });
}
