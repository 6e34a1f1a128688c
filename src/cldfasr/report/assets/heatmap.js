// The distances of a small set, in the order of the tree.

const shade = (share) => `hsl(205, 80%, ${20 + 77 * share}%)`;

function heatMap(names, values, least, most) {
  const side = names.length <= 30 ? 28 : names.length <= 60 ? 17 : 12;
  const margin = Math.ceil(10 + largest(names.map((name) => textWidth(name, 11))));
  const cell = (value, i, j) => {
    const share = (value - least) / (most - least || 1);
    const [x, y] = [margin + j * side, margin + i * side];
    const number = {
      x: x + side / 2,
      y: y + 18,
      "text-anchor": "middle",
      fill: share < 0.35 ? "#fff" : "#000",
    };
    return svg(
      "g",
      {},
      svg("title", {}, `${names[i]} – ${names[j]}: ${value}`),
      svg("rect", { x, y, width: side, height: side, fill: shade(share) }),
      side > 20 && svg("text", number, value.toFixed(2).replace(/^0/, "")),
    );
  };
  const labels = names.map((name, index) => {
    const middle = margin + (index + 0.5) * side + 4;
    return [
      svg("text", { x: margin - 5, y: middle, "text-anchor": "end" }, name),
      svg("text", { transform: `translate(${middle} ${margin - 5}) rotate(-90)` }, name),
    ];
  });
  const cells = values.map((row, i) =>
    row.map((value, j) => i !== j && value !== null && cell(value, i, j)),
  );
  const size = margin + side * names.length;
  return sheet(size, 0, size, svg("g", { class: "heatmap", "font-size": 11 }, labels, cells));
}

function renderHeatMap() {
  const { tips: order, values } = data.distances;
  const names = order.map((tip) => tree.name[tip]);
  const known = values.flatMap((row, i) => row.slice(0, i)).filter((value) => value !== null);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const picture = heatMap(names, values, least, most);
  const matrix = () => [["", ...names], ...values.map((row, i) => [names[i], ...row])];
  const style = `background: linear-gradient(to right, ${[0, 0.5, 1].map(shade)})`;
  return [
    controls(
      saveButtons("Distances", { ...pictureFormats(() => picture), ...tableFormats(matrix) }),
    ),
    note(
      `Close ${least.toFixed(2)}`,
      html("span", { class: "scale", style }),
      `${most.toFixed(2)} distant`,
    ),
    html("div", { class: "scroll" }, picture),
  ];
}

if (data.distances) views.push({ id: "distances", title: "Heat map", render: renderHeatMap });
