// Lists the examples, and starts the one that the page's address names.

const lines = (await (await fetch("examples.tsv")).text()).trim().split("\n");
const examples = lines.map((line) => line.split("\t"));
const wanted = location.search.slice(1) || "platformer";
const [chosen, description] = examples.find(([name]) => name === wanted) ?? examples[0];

for (const [name] of examples) {
  const link = Object.assign(document.createElement("a"), { href: `?${name}`, textContent: name });
  link.ariaCurrent = name === chosen ? "page" : null;
  document.querySelector("nav")?.append(link);
}
document.querySelector("#description")?.append(description);

const { default: start } = await import(`./${chosen}.js`);
await start().catch((/** @type {unknown} */ error) => {
  // winit leaves `main` by throwing, and the program then goes on in the page's event loop.
  if (!String(error).includes("Using exceptions for control flow")) throw error;
});

export {};
