// Buttons that save a table or a picture. The files are made in the page.

const MOST_PIXELS = 16384; // on a side; browsers fail beyond it

// `formats` has, for each label, the file's ending and a function that makes its content.
function saveButtons(name, formats) {
  const problem = html("span", { role: "alert" });
  async function save([ending, make]) {
    refill(problem);
    try {
      const href = URL.createObjectURL(new Blob([await make()]));
      const stem = shortened(name, 80)
        .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")
        .replace(/^-|-$/g, "");
      html("a", { href, download: `${stem}.${ending}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60000);
    } catch (error) {
      refill(problem, error.message);
    }
  }
  const buttons = Object.entries(formats).map(([label, format]) =>
    button(label, () => save(format), "plain"),
  );
  return html("span", { class: "saving" }, "Save as", buttons, problem);
}

// A spreadsheet would take =ni or -an for a formula, unless an apostrophe stands before it.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = printable(value).replace(/^(?=\s*[=+\-@])/, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// The byte order mark tells Excel the encoding.
const csv = (rows) => `\uFEFF${rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("")}`;

const tableFormats = (rows) => ({
  Workbook: ["xlsx", () => workbook(rows())],
  CSV: ["csv", () => csv(rows())],
});

const svgText = (picture) => printable(new XMLSerializer().serializeToString(picture));

async function png(picture) {
  const [width, height] = ["width", "height"].map((side) => Number(picture.getAttribute(side)));
  const scale = Math.min(3, MOST_PIXELS / Math.max(width, height));
  if (scale < 1)
    throw new Error("This is too large for a PNG. Fold some clades, or save it as SVG.");
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(svgText(picture))}` });
  await image.decode();
  const canvas = html("canvas", {
    width: Math.floor(scale * width),
    height: Math.floor(scale * height),
  });
  const context = canvas.getContext("2d");
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

const pictureFormats = (picture) => ({
  SVG: ["svg", () => svgText(picture())],
  PNG: ["png", () => png(picture())],
});

// An SVG element that shows the part of a drawing from `top` down.
function sheet(width, top, height, ...children) {
  const box = { width, height, viewBox: `0 ${top} ${width} ${height}` };
  return svg("svg", { ...box, "font-family": FONT, "font-size": 13 }, children);
}
