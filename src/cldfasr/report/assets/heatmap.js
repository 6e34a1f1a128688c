// The distances of a small set, in the order of the tree.

function renderHeatMap() {
  const { tips: order, values } = data.distances;
  const known = values.flatMap((row, i) => row.slice(0, i)).filter((value) => value !== null);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const shade = (share) => `hsl(205 80% ${20 + 77 * share}%)`;
  const names = order.map((tip) => shortened(tree.name[tip], 24));
  const side = order.length <= 30 ? 28 : order.length <= 60 ? 17 : 12;
  const margin = 20 + 7.5 * Math.max(...names.map((name) => name.length));
  const cell = (value, i, j) => {
    const share = (value - least) / (most - least || 1);
    const [x, y] = [margin + j * side, margin + i * side];
    const title = svg("title", {}, `${tree.name[order[i]]} – ${tree.name[order[j]]}: ${value}`);
    const number = {
      x: x + side / 2,
      y: y + 18,
      "text-anchor": "middle",
      fill: share < 0.35 ? "#fff" : "#000",
    };
    return svg(
      "g",
      {},
      title,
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
  const size = margin + side * order.length;
  const cells = values.map((row, i) =>
    row.map((value, j) => i !== j && value !== null && cell(value, i, j)),
  );
  const scale = html("span", {
    class: "scale",
    style: `background: linear-gradient(to right, ${[0, 0.5, 1].map(shade)})`,
  });
  return [
    note(`Close ${least.toFixed(2)}`, scale, `${most.toFixed(2)} distant`),
    html(
      "div",
      { class: "scroll" },
      svg("svg", { class: "heatmap", width: size, height: size }, labels, cells),
    ),
  ];
}

if (data.distances) views.push({ id: "distances", title: "Heat map", render: renderHeatMap });
