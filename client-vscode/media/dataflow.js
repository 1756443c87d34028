// Runs in the data-flow panel. It describes what is pointed at, and reports clicks.

const vscode = acquireVsCodeApi();
const footer = document.querySelector("footer");

function on(type, act) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.("[data-line]");
    if (target) act(target, event);
  });
}

function describe(target) {
  footer.textContent = target.getAttribute("aria-label");
}

function go({ dataset }) {
  vscode.postMessage({ line: Number(dataset.line), character: Number(dataset.character) });
}

on("mouseover", describe);
on("focusin", describe);
on("click", go);
on("keydown", (target, event) => event.key === "Enter" && go(target));
